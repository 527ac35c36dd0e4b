import type { ReactNode } from 'react';
import { type Source, sourceName } from '../../app/model/source.ts';
import { useDocument } from '../state/document.ts';
import { nameOf } from '../state/labels.ts';
import { Name } from '../ui/Name.tsx';

export function SourceName({ source }: { source: Source }): ReactNode {
  return <Name text={useDocument((document) => nameOf(document, source))} title={sourceName(source)} />;
}
