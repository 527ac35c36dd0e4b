import { Cpu, Pin, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatFigure } from '../../app/model/figures.ts';
import { channelLabel } from '../../app/model/image.ts';
import { FrameControls } from '../files/index.ts';
import { query } from '../host/bridge.ts';
import { useTask } from '../parts/tasks.ts';
import { Labelled, Values } from '../parts/Values.tsx';
import { arrangementOf, useDocument } from '../state/document.ts';
import { type Reading, useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { formatHex } from '../ui/format.ts';

function Stored({ reading }: { reading: Reading }): ReactNode {
  return reading.channels.map(
    ({ name, stored }) =>
      stored && (
        <Labelled key={name} name={`${channelLabel(name)} at byte`}>
          {formatHex(stored.byteOffset)}
          {stored.word !== undefined && ` = ${formatHex(stored.word)}`}
        </Labelled>
      ),
  );
}

function ProbeStatus({ active }: { active: string }): ReactNode {
  const pinned = useSession((session) => session.pin !== undefined);
  const id = useSession((session) => session.hovered) ?? active;
  const reading = useSession(({ readings }) => readings[id]);
  if (!reading) return <span className="faint">Double-click pins the probe. ? lists all keys.</span>;
  const { at, nearest } = reading;
  return (
    <>
      {pinned && <Pin />}
      <Labelled name="x">{at.x}</Labelled>
      <Labelled name="y">{at.y}</Labelled>
      <Values reading={reading} />
      {nearest && (
        <Labelled name="nearest across the edge">{`${formatFigure(nearest.x)}, ${formatFigure(nearest.y)}`}</Labelled>
      )}
      <Stored reading={reading} />
    </>
  );
}

function BackendStatus({ active }: { active: string }): ReactNode {
  const shown = useShown((all) => all[active]);
  // Asked again whenever frames start coming from the other backend.
  const status = useTask([shown?.backend], (_, signal) => query('backend', {}, { signal })).value;
  if (!status) return null;
  return (
    <output className="backend" aria-label="Backend" title={status.reason}>
      {status.backend === 'cuda' ? <Zap className="accent" /> : <Cpu />}
      <b>{status.backend.toUpperCase()}</b> <span>{status.device}</span>{' '}
      <span className="faint reason">{status.reason}</span>{' '}
      <span className="timing">{shown && `${shown.computeMs.toFixed(1)} ms`}</span>
    </output>
  );
}

export function StatusBar(): ReactNode {
  const active = useDocument((document) => arrangementOf(document).active);
  return (
    <footer className="status-bar">
      <output className="reading" aria-label="Probe" aria-live="off">
        <ProbeStatus active={active} />
      </output>
      <FrameControls />
      <BackendStatus active={active} />
    </footer>
  );
}
