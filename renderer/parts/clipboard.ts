import { request } from '../host/bridge.ts';
import { notify } from '../state/session.ts';

export async function copyText(text: string, what: string): Promise<void> {
  await request('copyText', { text });
  notify(`Copied ${what}.`);
}
