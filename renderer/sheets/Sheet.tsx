// The contact sheet, under the panes.
import { X } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { channelNames, type ImageInfo } from '../../app/model/image.ts';
import { useStage } from '../parts/stages.ts';
import { useDocument } from '../state/document.ts';
import { IconButton } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { Guard } from '../ui/Guard.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { useDeviceSize } from '../ui/use-device-size.ts';
import { ChannelTiles } from './ChannelTiles.tsx';
import { PartTiles } from './PartTiles.tsx';
import {
  isSheetOpen,
  kindsIn,
  ORDERS,
  type Order,
  type SheetKind,
  type SheetProps,
  subjectOf,
  useSheet,
} from './subject.ts';

const ORDER_NAMES: Record<Order, string> = { file: 'In order', range: 'By range', error: 'By error' };
/** For the padding and the scroll bar. */
const SPARE_WIDTH = 18;

function kindName(kind: SheetKind, image: ImageInfo): string {
  const { layers = [], frames = 1 } = image.file ?? {};
  if (kind === 'batch') return `Batch of ${formatCount(frames)}`;
  return `${formatCount(kind === 'layers' ? layers.length : channelNames(image).length)} ${kind}`;
}

function Sheet(subject: Omit<SheetProps, 'width' | 'order'>): ReactNode {
  const sheet = useSheet();
  const element = useRef<HTMLElement>(null);
  const width = (useDeviceSize(element)?.width ?? 0) / devicePixelRatio - SPARE_WIDTH;
  const kinds = kindsIn(subject.image);
  const kind = kinds.find((each) => each === sheet.kind) ?? (kinds[0] as SheetKind);
  const orders = ORDERS.filter((each) => each !== 'error' || subject.reference);
  const order = orders.includes(sheet.order) ? sheet.order : 'file';
  const props = { ...subject, width, order };
  return (
    <section
      className="sheet"
      aria-label="Contact sheet"
      ref={element}
      onPointerDown={() => useSheet.setState({ kind })}
    >
      <header>
        <Segmented
          label="Tiles"
          options={kinds}
          name={(each) => kindName(each, subject.image)}
          value={kind}
          onChange={(chosen) => useSheet.setState({ kind: chosen })}
        />
        <Segmented
          label="Order of the tiles"
          options={orders}
          name={(each) => ORDER_NAMES[each]}
          value={order}
          onChange={(chosen) => useSheet.setState({ order: chosen })}
        />
        {kind === 'channels' && (
          <Segmented
            label="Range of the tiles"
            options={['Own range', 'One range']}
            name={String}
            value={sheet.sharedRange ? 'One range' : 'Own range'}
            onChange={(chosen) => useSheet.setState({ sharedRange: chosen === 'One range' })}
          />
        )}
        <IconButton icon={X} label="Close the contact sheet" onClick={() => useSheet.setState({ open: false })} />
      </header>
      {width > 0 &&
        (kind === 'channels' ? (
          <ChannelTiles key={order} {...props} />
        ) : (
          <PartTiles key={kind + order} kind={kind} {...props} />
        ))}
    </section>
  );
}

/** `children` are the panes. */
export function WithSheet({ children }: { children: ReactNode }): ReactNode {
  const document = useDocument();
  const subject = subjectOf(document);
  const stage = useStage(subject?.recipe);
  const isOpen = useSheet((sheet) => isSheetOpen(sheet, document, stage?.image));
  return (
    <Group orientation="vertical">
      <Panel id="pictures" minSize={160}>
        {children}
      </Panel>
      {isOpen && stage && (
        <>
          <Separator className="divider" aria-label="Resize the contact sheet" />
          <Panel
            id="sheet"
            defaultSize={kindsIn(stage.image)[0] === 'channels' ? 238 : 166}
            minSize={130}
            groupResizeBehavior="preserve-pixel-size"
          >
            <Guard>
              <Sheet recipe={stage.recipe} reference={subject?.reference} image={stage.image} />
            </Guard>
          </Panel>
        </>
      )}
    </Group>
  );
}
