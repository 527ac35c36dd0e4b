// The state that a page starts from, whether after a launch or after a crash.
import type { Call, Start } from '../model/messages.ts';
import type { Client } from './client.ts';
import { admitWorkspace } from './opening.ts';
import { provideSamples } from './samples.ts';
import { pathsIn, sourcesIn } from './workspace-paths.ts';

const CRASH_MEMORY_MS = 60_000;
/** With this many recent crashes the state is the likely cause, so the page starts without it. */
const CRASHES_WITH_STATE = 3;

/** Notes that the page has crashed, and says whether it is worth loading again. */
export function survivesCrash(client: Client): boolean {
  client.crashes = [...client.crashes.filter((time) => time > Date.now() - CRASH_MEMORY_MS), Date.now()];
  return client.crashes.length <= CRASHES_WITH_STATE;
}

export async function start(client: Client): Promise<Start> {
  const { launch, crashes, shared } = client;
  client.launch = undefined;
  // They were an earlier page's.
  await client.closeReviews();
  const { opened = null, saved } = (await launch) ?? {};
  const restored = saved?.workspace ?? (crashes.length < CRASHES_WITH_STATE ? client.workspace : null);
  const samples = await provideSamples(shared);
  await Promise.all([client.admit(Object.values(samples)), restored && admitWorkspace(client, restored)]);
  return { restored, opened, crashed: crashes.length > 0, samples, recent: shared.profile.recent };
}

export function rememberState(client: Client, { workspace }: Call<'rememberState'>): void {
  // The next start opens whatever the state names.
  client.access.check(pathsIn(workspace));
  client.workspace = client.shared.profile.lastState.value = workspace;
  client.changes.watch(sourcesIn(workspace));
}
