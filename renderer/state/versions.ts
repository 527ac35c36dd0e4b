// An answer holds for as long as its question, and the sources that the question reads, stay the same.
import type { Events } from '../../app/model/messages.ts';
import { sourceId } from '../../app/model/source.ts';
import { type Session, useSession } from './session.ts';

export function setVersion({ id, version }: Events['sourceChanged']): void {
  useSession.setState(({ versions }) => ({ versions: { ...versions, [id]: version } }));
}

/** The ids of what a question holds under the name `source`, at any depth. */
export function sourceIdsIn(question: unknown): string[] {
  if (typeof question !== 'object' || question === null) return [];
  return Object.entries(question).flatMap(([name, part]) =>
    name === 'source' && typeof part === 'object' ? sourceId(part) : sourceIdsIn(part),
  );
}

export const versionsOf = ({ versions }: Session, ids: string[]): string => ids.map((id) => versions[id]).join();

/** Equal for questions that have the same answer. A question is plain data. */
export const questionKey = (question: unknown): string =>
  JSON.stringify(question) + versionsOf(useSession.getState(), sourceIdsIn(question));
