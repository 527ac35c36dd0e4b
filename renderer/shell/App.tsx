import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { DropTarget, FileList, SavedNotes, SourcePanel } from '../files/index.ts';
import { Inspector } from '../inspector/index.ts';
import { Arrangement, FollowImage, ProbeFeed } from '../panes/index.ts';
import { ReviewList, ReviewStart, Verdict } from '../review/index.ts';
import { LayerPanel, WithSheet } from '../sheets/index.ts';
import { useDocument } from '../state/document.ts';
import { useViewing } from '../state/viewing.ts';
import { Guard } from '../ui/Guard.tsx';
import { Overlays } from './Overlays.tsx';
import { StatusBar } from './StatusBar.tsx';
import { TopBar } from './TopBar.tsx';

export function App(): ReactNode {
  const reviewing = useDocument((document) => document.tab === 'review');
  const vacant = useDocument((document) => document.tab === 'review' && !document.review?.shown);
  const judging = useDocument(({ tab }) => tab === 'compare' || tab === 'review');
  const showFiles = useViewing((viewing) => viewing.showFiles);
  const showInspector = useViewing((viewing) => viewing.showInspector);
  return (
    <div className="app">
      <TopBar />
      <Group orientation="horizontal">
        {showFiles && (
          <>
            <Panel id="files" defaultSize={216} minSize={150} maxSize={480} groupResizeBehavior="preserve-pixel-size">
              <nav className="sidebar">
                <Guard>{reviewing ? <ReviewList /> : <FileList />}</Guard>
              </nav>
            </Panel>
            <Separator className="divider" aria-label="Resize the list" />
          </>
        )}
        <Panel id="panes" minSize={360}>
          {vacant ? (
            <ReviewStart />
          ) : (
            <WithSheet>
              <Arrangement />
            </WithSheet>
          )}
        </Panel>
        {showInspector && !vacant && (
          <>
            <Separator className="divider" aria-label="Resize the inspector" />
            <Panel
              id="inspector"
              defaultSize={312}
              minSize={290}
              maxSize={560}
              groupResizeBehavior="preserve-pixel-size"
            >
              <Guard>
                <Inspector judging={judging}>
                  <SourcePanel />
                  <LayerPanel />
                  {judging && <Verdict />}
                </Inspector>
              </Guard>
            </Panel>
          </>
        )}
      </Group>
      <SavedNotes />
      <StatusBar />
      <ProbeFeed />
      <FollowImage />
      <Overlays />
      <DropTarget />
    </div>
  );
}
