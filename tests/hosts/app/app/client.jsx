'use client';
import { useEffect } from 'react';
import { results } from '../by-name.js';
import { report } from '../in-browser.js';

export default function Client({ fromServer }) {
  useEffect(() => void report(results(), fromServer), [fromServer]);
  return null;
}
