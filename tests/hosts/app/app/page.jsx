import { results } from '../on-server.js';
import Client from './client.jsx';

export const dynamic = 'force-dynamic';

export default async function Page() {
  return <Client fromServer={await results()} />;
}
