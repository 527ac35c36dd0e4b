// What is ruled over a waveform or a vectorscope.
import type { ReactNode } from 'react';
import type { Point } from '../../app/model/geometry.ts';
import type { ImageInfo } from '../../app/model/image.ts';
import { endsInChart, withoutLastStep } from '../../app/model/recipe.ts';
import { useStage } from '../parts/stages.ts';
import type { Stage } from '../state/stages.ts';
import type { Projection } from '../state/view/projection.ts';
import { planePoint } from '../state/view/spaces.ts';
import { levelsOf, targetsOf } from './graticules.ts';

interface Ruling {
  /** What is scoped. */
  image: ImageInfo;
  /** From a place on the chart to CSS pixels. */
  at(place: Point): Point;
}

function Rule({ from, to, kind }: { from: Point; to: Point; kind?: string | undefined }): ReactNode {
  return <line className={kind} x1={from.x} y1={from.y} x2={to.x} y2={to.y} />;
}

function Waveform({ image, at, parade }: Ruling & { parade: boolean }): ReactNode {
  return (
    <>
      {levelsOf(image).map(({ y, text, isLimit }) => {
        const from = at({ x: 0, y });
        return (
          <g key={text}>
            <Rule from={from} to={at({ x: 1, y })} kind={isLimit ? 'limit' : undefined} />
            <text x={Math.max(from.x, 0) + 4} y={from.y + (y > 0.97 ? 11 : -3)}>
              {text}
            </text>
          </g>
        );
      })}
      {parade && [1 / 3, 2 / 3].map((x) => <Rule key={x} from={at({ x, y: 0 })} to={at({ x, y: 1 })} />)}
    </>
  );
}

function Vectorscope({ image, at }: Ruling): ReactNode {
  const { centre, bars, skin, reach } = targetsOf(image);
  const [middle, corner] = [at(centre), at({ x: centre.x + reach, y: centre.y + reach })];
  const radius = corner.x - middle.x;
  const side = radius / 14;
  return (
    <>
      <circle cx={middle.x} cy={middle.y} r={radius} />
      <Rule from={{ ...middle, x: middle.x - radius }} to={{ ...middle, x: corner.x }} />
      <Rule from={{ ...middle, y: middle.y + radius }} to={{ ...middle, y: corner.y }} />
      <Rule from={middle} to={at(skin)} kind="skin" />
      {bars.map(({ name, usual, full }) => {
        const [box, dot] = [at(usual), at(full)];
        return (
          <g key={name} className="target">
            <rect x={box.x - side / 2} y={box.y - side / 2} width={side} height={side} />
            <circle cx={dot.x} cy={dot.y} r={side / 4} />
            <text x={box.x + side / 2 + 3} y={box.y + 3}>
              {name}
            </text>
          </g>
        );
      })}
    </>
  );
}

export function Graticule({ stage, projection }: { stage: Stage; projection: Projection }): ReactNode {
  const last = stage.recipe.steps.at(-1);
  const image = useStage(endsInChart(stage.recipe) ? withoutLastStep(stage.recipe) : undefined)?.image;
  if (!image) return null;
  const at: Ruling['at'] = (place) => {
    const { x, y } = projection.toScreen(planePoint(place.x * stage.image.width, (1 - place.y) * stage.image.height));
    return { x: x / devicePixelRatio, y: y / devicePixelRatio };
  };
  return (
    <svg className="marks graticule" aria-hidden>
      {last?.op === 'waveform' && <Waveform image={image} at={at} parade={last.parade} />}
      {last?.op === 'vectorscope' && <Vectorscope image={image} at={at} />}
    </svg>
  );
}
