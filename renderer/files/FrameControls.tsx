import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { Slider } from 'radix-ui';
import { type ReactNode, useEffect, useRef } from 'react';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { frameRateOf, showFrame } from '../parts/frames.ts';
import { useStoredImage } from '../parts/sources.ts';
import { arrangementOf, beginDrag, endDrag, useDocument } from '../state/document.ts';
import { currentFileOf } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import { useShown } from '../state/shown.ts';
import { NumberField } from '../ui/NumberField.tsx';

/** Plays every frame: the next one is due after its time, but never before the panes have drawn this one. */
function usePlayer(path: string | undefined, frame: number, frames: number, rate: number): void {
  const playing = useSession((session) => session.playing);
  const panes = useDocument((document) => arrangementOf(document).panes);
  const drawn = useShown((shown) =>
    panes.every(({ id }) => {
      const source = shown[id]?.recipe.source;
      return source?.path !== path || (source?.frame ?? 0) === frame;
    }),
  );
  const lastStep = useRef(0);

  useEffect(() => {
    if (!playing || !drawn) return;
    const advance = (): void => {
      lastStep.current = performance.now();
      void showFrame((frame + 1) % frames);
    };
    const timer = setTimeout(advance, lastStep.current + 1000 / rate - performance.now());
    return () => clearTimeout(timer);
  }, [playing, drawn, frame, frames, rate]);

  // Like a drag, playing holds back the figures that need a whole frame.
  useEffect(() => {
    if (!playing) return;
    beginDrag();
    return endDrag;
  }, [playing]);
}

export function FrameControls(): ReactNode {
  const file = useDocument((document) => (document.tab === 'review' ? undefined : currentFileOf(document)));
  const info = useStoredImage(file)?.file;
  const playing = useSession((session) => session.playing);
  const frames = info?.path === file?.source.path ? (info?.frames ?? 1) : 1;
  const frame = file?.source.frame ?? 0;
  useEffect(() => useSession.setState({ frameCount: frames, playing: false }), [frames]);
  usePlayer(file?.source.path, frame, frames, info ? frameRateOf(info) : 1);
  if (frames === 1) return null;
  return (
    <div className="frames">
      <CommandIcon id="previous-frame" icon={ChevronLeft} />
      <CommandIcon id="play" icon={playing ? Pause : Play} />
      <CommandIcon id="next-frame" icon={ChevronRight} />
      <Slider.Root
        className="slider"
        max={frames - 1}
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
