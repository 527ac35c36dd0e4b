import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Verdict } from '../../app/model/checks/verdict.ts';
import { CommandIcon } from '../parts/commands/CommandButton.tsx';
import { formatCount } from '../ui/format.ts';
import { Section } from '../ui/Section.tsx';
import { goToRegion, useFindings } from './findings.ts';

export function Regions({ verdict, outdated }: { verdict: Verdict; outdated: boolean }): ReactNode {
  const { regions, regionCount, sequence } = verdict;
  const current = useFindings((findings) => findings.region);
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.children[current ?? -1]?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  if (regions.length === 0) return null;
  const aside = (
    <>
      <span className="faint region-count">
        {regions.length < regionCount && `largest ${regions.length} of `}
        {formatCount(regionCount)}
        {sequence && ` in frame ${sequence.worst}`}
      </span>
      <CommandIcon id="previous-region" icon={ChevronLeft} />
      <CommandIcon id="next-region" icon={ChevronRight} />
    </>
  );
  return (
    <Section minor title="Changed regions" aside={aside}>
      <ol className="regions" aria-label="Regions" ref={list} inert={outdated}>
        {regions.map(({ x, y, width, height, pixels }, index) => (
          <li key={`${x} ${y} ${width} ${height}`} aria-current={index === current}>
            <button type="button" tabIndex={-1} onClick={() => goToRegion(index)}>
              <span className="grow">
                {width}×{height} <span className="faint">at</span> {x}, {y}
              </span>{' '}
              <span className="faint">{formatCount(pixels)} px</span>
            </button>
          </li>
        ))}
      </ol>
    </Section>
  );
}
