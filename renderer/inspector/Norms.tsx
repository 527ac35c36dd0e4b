import { Crosshair, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { MOST_LISTED_CHANNELS, worstChannels } from '../../app/model/channel-summary.ts';
import { formatFigure } from '../../app/model/figures.ts';
import type { Rect } from '../../app/model/geometry.ts';
import { ALPHA, channelLabel, channelNames } from '../../app/model/image.ts';
import type { ChannelNorms, Figure } from '../../app/model/norms.ts';
import { Answer } from '../parts/Answer.tsx';
import { planeName } from '../parts/channels.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { type FigureRow, FigureTable } from '../parts/FigureTable.tsx';
import { useDescriptions, useStage } from '../parts/stages.ts';
import { useQuery } from '../parts/tasks.ts';
import { normsQueryOf, setScope } from '../state/comparing.ts';
import { scopeOf, shownCheckOf, useDocument } from '../state/document.ts';
import { operandName } from '../state/labels.ts';
import { comparisonOf } from '../state/recipes.ts';
import type { Stage } from '../state/stages.ts';
import { IconButton } from '../ui/Button.tsx';
import { binder } from '../ui/binder.ts';
import { formatCount } from '../ui/format.ts';
import { Row } from '../ui/Row.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Switch } from '../ui/Switch.tsx';
import { goToWorst } from './commands/comparing.ts';
import { RectRow } from './steps/fields.tsx';

const figure = (value: Figure): ReactNode => (
  <span className={value === null ? 'warning' : ''}>{formatFigure(value, 4)}</span>
);

const WORST_COLUMNS = 3;
const ROWS: FigureRow<ChannelNorms>[] = [
  ['Relative Inf', ({ normRel }) => figure(normRel.inf)],
  ['Relative L1', ({ normRel }) => figure(normRel.l1)],
  ['Relative L2', ({ normRel }) => figure(normRel.l2)],
  ['Inf', ({ normAbs }) => figure(normAbs.inf)],
  ['L1', ({ normAbs }) => figure(normAbs.l1)],
  ['L2', ({ normAbs }) => figure(normAbs.l2)],
  ['MSE', ({ mse }) => figure(mse)],
  ['PSNR, dB', ({ psnr }) => figure(psnr)],
  ['Differing', ({ differing }) => formatCount(differing)],
];

function NormsTable({ channels: all, actual }: { channels: ChannelNorms[]; actual: Stage | undefined }): ReactNode {
  const channels = all.length > MOST_LISTED_CHANNELS ? worstChannels(all, WORST_COLUMNS) : all;
  const worst = (channel: ChannelNorms): ReactNode =>
    channel.worst ? (
      <button type="button" className="link" onClick={() => actual && goToWorst(actual, [channel])}>
        {channel.worst.x}, {channel.worst.y}
      </button>
    ) : (
      'none'
    );
  const reasons = [...new Set(channels.flatMap(({ undefinedBecause }) => undefinedBecause ?? []))];
  const namesWith = (reason: string): string =>
    channels
      .flatMap(({ name, undefinedBecause }) => (undefinedBecause === reason ? channelLabel(name) : []))
      .join(', ');
  return (
    <>
      {channels !== all && (
        <p className="hint">
          {all.filter(({ differing }) => differing > 0).length} of {all.length} channels differ. The worst:
        </p>
      )}
      <FigureTable label="Norms" channels={channels} rows={[...ROWS, ['Worst at', worst]]} />
      {reasons.map((reason) => (
        <p key={reason} className="hint warning">
          Undefined for {namesWith(reason)}: {reason}.
        </p>
      ))}
    </>
  );
}

function Ignored({ rect, onRemove }: { rect: Rect; onRemove(): void }): ReactNode {
  return (
    <Row label="Ignored">
      <span className="grow">{`${rect.width}×${rect.height} at ${rect.x}, ${rect.y}`}</span>
      <IconButton icon={X} label="Stop ignoring" onClick={onRemove} />
    </Row>
  );
}

function ScopeControls({ actual }: { actual: Stage | undefined }): ReactNode {
  const document = useDocument();
  const [scope, { files }] = [scopeOf(document), document];
  const bind = binder(scope, setScope);
  const channels = actual ? channelNames(actual.image) : [];
  return (
    <>
      <Select label="Channel" options={channels} name={planeName} unset="All" {...bind('channel')} />
      <Select<string>
        label="Mask file"
        options={files.map(({ id }) => id)}
        name={(id) => operandName(document, { kind: 'file', id })}
        unset={shownCheckOf(document)?.check.mask ? "The check's own" : 'None'}
        {...bind('mask')}
      />
      <RectRow name="Only within" within={actual} {...bind('roi')} onClear={() => setScope({ roi: undefined })} />
      {scope.ignored.map((rect) => (
        <Ignored
          key={JSON.stringify(rect)}
          rect={rect}
          onRemove={() => setScope({ ignored: scope.ignored.filter((other) => other !== rect) })}
        />
      ))}
      {(channels.includes(ALPHA) || scope.ignoreAlpha) && <Switch label="Ignore alpha" {...bind('ignoreAlpha')} />}
    </>
  );
}

export function Norms(): ReactNode {
  const document = useDocument();
  const compared = comparisonOf(document)?.actual;
  const params = normsQueryOf(document, useDescriptions(compared));
  const task = useQuery('norms', params, { settled: true });
  const actual = useStage(compared);
  if (!params) return null;
  const { roi, channel, ignored, ignoreAlpha } = scopeOf(document);
  const narrowed = Boolean(roi || params.mask || channel || ignored.length || ignoreAlpha);
  return (
    <Section title="Norms" aside={<CommandIcon id="go-to-worst" icon={Crosshair} />}>
      <code className="formula">relative = ‖actual − ref‖ / ‖ref‖</code>
      <Answer task={task}>{(channels) => <NormsTable channels={channels} actual={actual} />}</Answer>
      <Section
        minor
        closed={!narrowed}
        title="What counts"
        aside={narrowed && <span className="badge">not everything</span>}
      >
        <ScopeControls actual={actual} />
      </Section>
    </Section>
  );
}
