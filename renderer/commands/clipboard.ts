import { request } from '../bridge.ts';
import { notify } from '../store/session.ts';

export async function copyText(text: string, what: string): Promise<void> {
  await request('copyText', { text });
  notify(`Copied ${what}.`);
}
