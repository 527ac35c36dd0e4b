// Why the addon or a reader stopped, as data. native/core/fault.h throws the same codes with the same facts.

interface FaultFacts {
  /** The file is of a reader's format, but breaks its rules. */
  damaged: object;
  /** The file may be valid, but uses something that we do not read. */
  unsupported: object;
  'too-large': { width: number; height: number };
  /** Negative, as in Node.js's own errors. */
  system: { errno: number };
  /** `bytes` is 0 where a library did not say how many it wanted. */
  'no-memory': { bytes: number };
  'device-full': { bytes: number };
  'device-failed': object;
  cancelled: object;
}
export type FaultCode = keyof FaultFacts;

/** Its message is a clause, such as `it has no channels`. Whoever knows the file makes a `UserError` of it. */
export type Fault<Code extends FaultCode = FaultCode> = {
  [Each in Code]: Error & { fault: Each } & FaultFacts[Each];
}[Code];

/** Not `instanceof Error`: a test runner may give our code other globals than the addon's. */
export const isFault = <Code extends FaultCode>(error: unknown, code: Code): error is Fault<Code> =>
  typeof error === 'object' && error !== null && 'fault' in error && error.fault === code;

export const newFault = (code: 'damaged' | 'unsupported', cause: string): Error =>
  Object.assign(new Error(cause), { fault: code });
