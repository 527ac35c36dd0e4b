import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { Slider } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { sourceId } from '../../app/model/source.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { allFramesOf, frameRateOf, showFrame } from '../parts/frames.ts';
import { useStage } from '../parts/stages.ts';
import { arrangementOf, beginDrag, endDrag, useDocument } from '../state/document.ts';
import { currentFileOf } from '../state/files.ts';
import { frameOf } from '../state/frames.ts';
import { recipeOf } from '../state/recipes.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { NumberField } from '../ui/NumberField.tsx';

/** Plays every frame: the next one is due after its time, but never before the panes have drawn this one. */
function Player({ frame, frames, rate }: { frame: number; frames: number; rate: number }): null {
  const document = useDocument();
  const drawn = useShown((shown) =>
    arrangementOf(document).panes.every((pane) => {
      const [now, wanted] = [shown[pane.id]?.recipe, recipeOf(document, pane)];
      return !now || !wanted || now.source.frame === wanted.source.frame;
    }),
  );
  const lastStep = useRef(0);

  useEffect(() => {
    if (!drawn) return;
    const advance = (): void => {
      lastStep.current = performance.now();
      showFrame((frame + 1) % frames);
    };
    const timer = setTimeout(advance, lastStep.current + 1000 / rate - performance.now());
    return () => clearTimeout(timer);
  }, [drawn, frame, frames, rate]);

  // Like a drag, playing holds back the figures that need a whole frame.
  useEffect(() => {
    beginDrag();
    return endDrag;
  }, []);
  return null;
}

export function FrameControls(): ReactNode {
  const file = useDocument((document) => (document.tab === 'review' ? undefined : currentFileOf(document)));
  const stage = useStage(file && allFramesOf(file));
  const info = stage?.image.file;
  const playing = useSession((session) => session.playing);
  const isKnown = file && stage && sourceId(stage.recipe.source) === sourceId(file.source);
  const frames = isKnown ? (info?.frames ?? 1) : 1;
  const frame = useDocument((document) => (file ? frameOf(document, file) : 0));
  useEffect(() => useSession.setState({ frameCount: frames, playing: false }), [frames]);
  // A file that lacks the frame asked for keeps its controls, which are the way back.
  if (!info || !isKnown || (frames === 1 && frame === 0)) return null;
  return (
    <div className="frames">
      {playing && <Player frame={frame} frames={frames} rate={frameRateOf(info)} />}
      <CommandIcon id="previous-frame" icon={ChevronLeft} />
      <CommandIcon id="play" icon={playing ? Pause : Play} />
      <CommandIcon id="next-frame" icon={ChevronRight} />
      <Slider.Root
        className="slider"
        max={Math.max(frames - 1, frame)}
        value={[frame]}
        data-drag
        onValueChange={([wanted = 0]) => showFrame(wanted)}
      >
        <Slider.Track className="slider-track" />
        <Slider.Thumb className="slider-thumb" aria-label="Scrub" />
      </Slider.Root>
      <NumberField label="Frame" value={frame} onChange={showFrame} limits={[0, frames - 1]} integer />
      <span className="faint">of 0–{frames - 1}</span>
    </div>
  );
}
