import type { ReactNode } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import type { Taps } from '../../app/model/taps.ts';
import { useDocument } from '../state/document.ts';
import { useSession } from '../state/session.ts';
import type { Projection } from '../state/view/projection.ts';
import { centreOf } from '../state/view/spaces.ts';

const MAX_LISTED = 16;
/** What is less is a 0 that a sine has missed. */
const LEAST_WEIGHT = 1e-12;

function AxisTaps({ axis, position, taps }: { axis: string; position: number; taps: Taps }): ReactNode {
  const all = taps.weights.map((weight, index) => ({ index: taps.first + index, weight }));
  const start = Math.max(Math.floor((all.length - MAX_LISTED) / 2), 0);
  const peak = Math.max(...taps.weights.map(Math.abs)) || 1;
  return (
    <table>
      <caption>
        {axis} <b>{formatFigure(position, 8)}</b>
      </caption>
      <tbody>
        {all.slice(start, start + MAX_LISTED).map(({ index, weight }) => (
          <tr key={index}>
            <th>{index}</th>
            <td>{Math.abs(weight) < LEAST_WEIGHT ? 0 : formatFigure(weight, 4)}</td>
            <td>
              <i data-negative={weight < 0} style={{ width: `${(100 * Math.abs(weight)) / peak}%` }} />
            </td>
          </tr>
        ))}
        {all.length > MAX_LISTED && (
          <tr>
            <th colSpan={3}>of {all.length} taps</th>
          </tr>
        )}
      </tbody>
    </table>
  );
}

/** Where the probed pixel of a resampled image came from. */
export function TapsCard({ paneId, projection }: { paneId: string; projection: Projection }): ReactNode {
  const active = useDocument((document) => document.arrangements[document.tab].active);
  const leading = useSession(({ hovered }) => (hovered ?? active) === paneId);
  const reading = useSession(({ readings }) => (leading ? readings[paneId] : undefined));
  if (!reading?.resampling) return null;
  const { position, taps } = reading.resampling;
  // The card keeps to the half of the pane that the pixel is not in.
  const above = projection.toScreen(centreOf(reading.at)).y > projection.canvas.height / 2;
  return (
    <aside className="taps-card" data-above={above} aria-label="Source position, taps and weights">
      <AxisTaps axis="source x" position={position[0]} taps={taps[0]} />
      <AxisTaps axis="source y" position={position[1]} taps={taps[1]} />
    </aside>
  );
}
