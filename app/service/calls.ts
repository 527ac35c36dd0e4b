import type { Call, CallName, CallResult } from '../model/messages.ts';
import type { Priority } from '../model/queries.ts';
import type { Client } from './client.ts';

export interface Urgency {
  signal: AbortSignal;
  priority: Priority;
}

/** The parameters have their schema's shape. Sources check their own access; any other path is the handler's to check. */
export type Handler<Name extends CallName> = (
  client: Client,
  params: Call<Name>,
  urgency: Urgency,
) => CallResult<Name> | Promise<CallResult<Name>>;

export type Handlers<Names extends CallName = CallName> = { [Name in Names]: Handler<Name> };
