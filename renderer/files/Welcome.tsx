import type { ReactNode } from 'react';
import { request } from '../host/bridge.ts';
import { CommandButton } from '../parts/commands/CommandButton.tsx';
import { useDocument } from '../state/document.ts';
import { currentFileOf } from '../state/files.ts';
import { useSession } from '../state/session.ts';
import { distinctNames } from '../ui/distinct-names.ts';
import { Name } from '../ui/Name.tsx';
import { isSample, LESSONS, showsSample, startLesson } from './samples.ts';

const SHOWN_RECENT = 3;

/** Under the file list, for as long as no file of the user's own is showing. */
export function Welcome(): ReactNode {
  const source = useDocument((document) => currentFileOf(document)?.source);
  const recent = useSession((session) => session.recent);
  if (source && !isSample(source)) return null;
  const names = distinctNames(recent);
  const lesson = LESSONS.find(({ sample }) => showsSample(source, sample));
  return (
    <section className="welcome" aria-label="Welcome">
      <h3>Three classic traps</h3>
      {LESSONS.map((each) => (
        <button
          type="button"
          className="lesson"
          key={each.sample}
          aria-current={each === lesson}
          onClick={() => startLesson(each)}
        >
          <b>{each.title}</b>
          <span>{each === lesson ? each.text : each.teaser}</span>
        </button>
      ))}
      {!lesson && (
        <>
          <h3>Your own files</h3>
          {recent.slice(0, SHOWN_RECENT).map((path, index) => (
            <button
              type="button"
              className="link"
              key={path}
              title={path}
              onClick={() => request('openRecent', { path })}
            >
              <Name text={names[index] ?? path} />
            </button>
          ))}
          <CommandButton id="open" primary>
            Open…
          </CommandButton>
          <p className="hint">Or drop or paste images, raw dumps and folders.</p>
        </>
      )}
    </section>
  );
}
