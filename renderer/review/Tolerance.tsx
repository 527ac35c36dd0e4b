import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import {
  type Comparison,
  type LimitName,
  type Limits,
  type Tolerance,
  toleranceSchema,
} from '../../app/model/checks/tolerance.ts';
import { counted } from '../../app/model/checks/verdict.ts';
import { channelLabel, channelNames } from '../../app/model/image.ts';
import type { Recipe } from '../../app/model/recipe.ts';
import { useStage } from '../parts/stages.ts';
import { setScope } from '../state/comparing.ts';
import { scopeOf, useDocument } from '../state/document.ts';
import { notify } from '../state/session.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { NumberField, tidy } from '../ui/NumberField.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Switch } from '../ui/Switch.tsx';
import { applyToFolders, foldersOf } from './opening.ts';

type Setting = LimitName | 'perceptual';

/** `accepts` is for the message that refuses a value, and `scale` turns the stored value into the typed one. */
const FIELDS: Record<Setting, { label: string; step: number; accepts?: string; scale?: number }> = {
  maxAbs: { label: 'Largest', step: 1 },
  relInf: { label: 'Relative Inf', step: 0.001 },
  maxPixels: { label: 'Pixels', step: 1, accepts: 'a whole number, 0 or more' },
  relL1: { label: 'Relative L1', step: 0.001 },
  maxShare: { label: 'Share, %', step: 0.1, scale: 100, accepts: 'from 0 to under 100' },
  relL2: { label: 'Relative L2', step: 0.001 },
  minPsnr: { label: 'PSNR, dB', step: 1, accepts: 'over 0' },
  minSsim: { label: 'SSIM', step: 0.01, accepts: 'over 0, and at most 1' },
  minMeanPsnr: { label: 'Mean PSNR', step: 1, accepts: 'over 0' },
  minMeanSsim: { label: 'Mean SSIM', step: 0.01, accepts: 'over 0, and at most 1' },
  perceptual: { label: 'Perceptual', step: 0.01, accepts: 'from 0 to under 1' },
};

/** Without its unset fields, and undefined if none is left. */
function pruned<Fields extends object>(fields: Fields): Fields | undefined {
  const set = Object.entries(fields).filter(([, value]) => value !== undefined);
  return set.length > 0 ? (Object.fromEntries(set) as Fields) : undefined;
}

function changed(tolerance: Tolerance, plane: string | undefined, change: Tolerance): Tolerance | undefined {
  if (plane === undefined) return pruned({ ...tolerance, ...change });
  const planes = { ...tolerance.planes, [plane]: pruned({ ...tolerance.planes?.[plane], ...change }) as Limits };
  return pruned({ ...tolerance, planes: pruned(planes) });
}

/** Each limit in a few words, such as `Largest 2`. */
export function limitsIn({ planes = {}, ...shared }: Tolerance): string[] {
  const ofPlane = (prefix: string, limits: Tolerance): string[] =>
    (Object.keys(FIELDS) as Setting[]).flatMap((name) => {
      const [{ label, scale = 1 }, value] = [FIELDS[name], limits[name]];
      return value === undefined ? [] : `${prefix}${label} ${tidy(value * scale)}`;
    });
  const own = Object.entries(planes).flatMap(([name, limits]) => ofPlane(`${channelLabel(name)}: `, limits));
  return [...ofPlane('', shared), ...own];
}

const countLimits = (tolerance: Tolerance): number => limitsIn(tolerance).length;

function LimitField(props: { name: Setting; value: number | undefined; set(change: Tolerance): void }): ReactNode {
  const { name, value, set } = props;
  const { label, step, scale = 1, accepts = '0 or more' } = FIELDS[name];
  const schema = toleranceSchema.shape[name];
  function take(typed: number): void {
    const limit = tidy(typed / scale);
    if (schema.safeParse(limit).success) set({ [name]: limit });
    else notify(`The limit “${label}” must be ${accepts}, so ${typed} was not taken.`);
  }
  return (
    <div
      className="limit"
      title={name === 'maxShare' ? 'the percentage of pixels that may change' : schema.description}
    >
      <span className="row-label">{label}</span>
      <NumberField
        label={`${label} limit`}
        value={value === undefined ? undefined : tidy(value * scale)}
        placeholder={name === 'perceptual' ? 'off' : name.startsWith('min') ? 'min' : 'max'}
        step={step}
        onChange={take}
        onClear={() => set({ [name]: undefined })}
      />
    </div>
  );
}

interface FieldsProps {
  tolerance: Tolerance | undefined;
  /** Its planes are offered. */
  reference: Recipe | undefined;
  onChange(tolerance: Tolerance | undefined): void;
}

export function ToleranceFields({ tolerance = {}, reference, onChange }: FieldsProps): ReactNode {
  const [plane, setPlane] = useState<string>();
  const image = useStage(reference)?.image;
  const planes = [...new Set([...(image ? channelNames(image) : []), ...Object.keys(tolerance.planes ?? {})])];
  const limits: Tolerance = (plane === undefined ? tolerance : tolerance.planes?.[plane]) ?? {};
  const set = (change: Tolerance): void => onChange(changed(tolerance, plane, change));
  const settings = (Object.keys(FIELDS) as Setting[]).filter((name) => plane === undefined || name !== 'perceptual');
  function planeName(name: string): string {
    const count = countLimits(tolerance.planes?.[name] ?? {});
    return `${channelLabel(name)} only${count > 0 ? ` (${counted(count, 'limit')})` : ''}`;
  }
  return (
    <>
      <Select<string>
        label="Limits for"
        options={planes}
        name={planeName}
        unset="All planes"
        value={plane}
        onChange={setPlane}
      />
      <div className="limits">
        {settings.map((name) => (
          <LimitField key={`${plane} ${name}`} name={name} value={limits[name]} set={set} />
        ))}
      </div>
      {limits.perceptual !== undefined && (
        <Switch
          label="Anti-aliased pixels count"
          value={limits.countAntialiasing ?? false}
          onChange={(on) => set({ countAntialiasing: on || undefined })}
        />
      )}
      <p className="hint">All limits must hold. With none, any difference fails.</p>
    </>
  );
}

export function ToleranceSection({ comparison }: { comparison: Comparison }): ReactNode {
  const count = countLimits(comparison.options.tolerance ?? {});
  const ssim = useDocument((document) => scopeOf(document).ssim ?? false);
  const ofFolders = useDocument((document) => document.tab === 'review' && foldersOf(document) !== undefined);
  const aside =
    count === 0 ? (
      <span className="faint tolerance-state">exact</span>
    ) : (
      <>
        <span className="badge">{counted(count, 'limit')}</span>
        <IconButton icon={RotateCcw} label="Clear the tolerance" onClick={() => setScope({ tolerance: undefined })} />
      </>
    );
  return (
    <Section title="Tolerance" closed aside={aside}>
      <ToleranceFields
        tolerance={comparison.options.tolerance}
        reference={comparison.reference}
        onChange={(tolerance) => setScope({ tolerance })}
      />
      <Switch label="Always measure SSIM" value={ssim} onChange={(on) => setScope({ ssim: on })} />
      {ofFolders && <Button onClick={applyToFolders}>Use for every check in these folders</Button>}
    </Section>
  );
}
