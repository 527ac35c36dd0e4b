import { type ReactNode, useRef } from 'react';
import type { Problem } from '../../app/model/errors.ts';
import { shortName } from '../../app/model/source.ts';
import type { OpenFile } from '../../app/model/workspace.ts';
import { Answer } from '../parts/Answer.tsx';
import { Candidates, useLayoutGuesses } from '../parts/Candidates.tsx';
import { withShortNames } from '../state/labels.ts';
import { useDeviceSize } from '../ui/use-device-size.ts';

/** What a candidate's caption and padding take, in CSS pixels. */
const TRIM = { width: 12, height: 46 };
const LEAST_SIDE = 48;

/** In place of the picture of a file that does not say how its bytes are laid out: the likeliest pictures. */
export function LayoutChoice({ file, error }: { file: OpenFile; error: Problem }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const room = useDeviceSize(element);
  const guesses = useLayoutGuesses(file);
  const count = guesses.value?.length;
  const [columns, rows] = [count === 1 ? 1 : 2, count && count > 2 ? 2 : 1];
  const share = (length: number, parts: number, trim: number): number =>
    Math.max(Math.floor(length / devicePixelRatio / parts) - trim, LEAST_SIDE);
  const size = room && { width: share(room.width, columns, TRIM.width), height: share(room.height, rows, TRIM.height) };
  return (
    <div className="layout-choice">
      <p role="alert" title={error.text}>
        {count === 0 || guesses.error
          ? withShortNames(error.text, [file.source])
          : `${shortName(file.source)} does not say how its bytes are laid out. Click the picture that looks right, or set Layout in the inspector.`}
      </p>
      <div ref={element}>
        <Answer task={guesses}>{(found) => size && <Candidates file={file} candidates={found} size={size} />}</Answer>
      </div>
    </div>
  );
}
