// A suite as people write it: JSON with comments and trailing commas.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  parse,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { parseSuite, type Suite } from '../../model/checks/suite.ts';
import { UserError } from '../../model/errors.ts';

const SYNTAX = { allowTrailingComma: true };
/** Well past the deepest recipe that is allowed, and well short of what overflows the stack. */
const MAX_DEPTH = 100;

const FAULTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is no JSON value; keys and text go in straight double quotes',
  InvalidEscapeCharacter: 'a backslash starts an escape; write paths with / or \\\\',
  InvalidUnicode: 'a backslash starts an escape; write paths with / or \\\\',
  InvalidCharacter: 'text holds a tab or another control character',
  EndOfFileExpected: 'something follows the end of the suite',
};

function placeOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1) as string).length + 1 };
}

function faultAt(path: string, text: string, offset: number, fault: string): UserError {
  const { line, column } = placeOf(text, offset);
  return new UserError('faulty-json', `${path}, line ${line}, column ${column}: ${fault}.`, { path, line, column });
}

/** The parser itself goes on after a fault, and keeps the last of two equal keys, which would drop checks or limits. */
function checkSyntax(text: string, path: string): void {
  const open: Set<string>[] = [];
  const begin = (offset: number): void => {
    if (open.push(new Set()) > MAX_DEPTH) throw faultAt(path, text, offset, `it is nested more than ${MAX_DEPTH} deep`);
  };
  const end = (): void => void open.pop();
  const onObjectProperty = (key: string, offset: number): void => {
    if (key === '__proto__') throw faultAt(path, text, offset, 'no object may have the key "__proto__"');
    if (open.at(-1)?.has(key)) throw faultAt(path, text, offset, `one object has the key "${key}" twice`);
    open.at(-1)?.add(key);
  };
  const onError = (code: Parameters<typeof printParseErrorCode>[0], offset: number): void => {
    const name = printParseErrorCode(code);
    const fault = FAULTS[name] ?? name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw faultAt(path, text, offset, `the JSON is faulty (${fault})`);
  };
  const nesting = { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end };
  visit(text, { ...nesting, onObjectProperty, onError }, SYNTAX);
}

/** The value at `keys` or, where that is what is missing, the nearest one round it. */
function nodeAt(text: string, keys: readonly string[]): Node {
  let node = parseTree(text, [], SYNTAX) as Node;
  for (const key of keys) {
    const inner = findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]);
    if (!inner) break;
    node = inner;
  }
  return node;
}

/** `path` names the file in messages. */
export function suiteFrom(text: string, path: string): Suite {
  checkSyntax(text, path);
  return parseSuite(parse(text, [], SYNTAX), (keys, fault) => faultAt(path, text, nodeAt(text, keys).offset, fault));
}

/** The first token from `offset` on that is neither space nor a comment. */
function tokenAfter(text: string, offset: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text.slice(scanner.getTokenOffset(), scanner.getPosition());
}

/**
 * A valid suite's text with one more entry, and all else as it was. jsonc-parser's own `modify` would lay the last
 * entry out anew, and move a comment at the end of its line to the new one.
 */
export function withEntry(text: string, entry: object): string {
  const list = nodeAt(text, ['checks']);
  const last = list.children?.at(-1);
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const lineUpTo = ({ offset }: Node): string => text.slice(text.lastIndexOf(newline.slice(-1), offset) + 1, offset);
  const outer = /^[ \t]*/.exec(lineUpTo(list))?.[0] ?? '';
  const unit = outer || '  ';
  const indent = last && lineUpTo(last).trim() === '' ? lineUpTo(last) : outer + unit;
  const lines = ['', ...JSON.stringify(entry, null, unit).split('\n')].join(newline + indent);

  const close = list.offset + list.length - 1;
  const lastEnd = last ? last.offset + last.length : list.offset + 1;
  const endsInComma = last !== undefined && tokenAfter(text, lastEnd) === ',';
  const between = text.slice(lastEnd, close);
  const remarks = between.trimEnd();
  const space = between.slice(remarks.length);
  return [
    text.slice(0, lastEnd),
    last && !endsInComma ? ',' : '',
    remarks,
    lines,
    endsInComma ? ',' : '',
    /[\r\n]/.test(space) ? space : newline + outer,
    text.slice(close),
  ].join('');
}
