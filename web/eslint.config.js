import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';
import project from '../eslint.config.js';

export default defineConfig(project, {
  files: ['**/*.tsx'],
  extends: [typescript.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
});
