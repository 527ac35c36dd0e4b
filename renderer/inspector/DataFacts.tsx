// The sections for images that are no pictures: what their values mean, their labels, and a field's figures.

import type { ReactNode } from 'react';
import { fieldFacts } from '../../app/model/field.ts';
import { formatNumber } from '../../app/model/figures.ts';
import type { Pane } from '../../app/model/workspace.ts';
import { LabelSwatch } from '../parts/LabelSwatch.tsx';
import { useQuery } from '../parts/tasks.ts';
import { useDocument } from '../state/document.ts';
import { assumeOfFile } from '../state/files.ts';
import { lineOf, operandFile, operandRecipe } from '../state/recipes.ts';
import { useShown } from '../state/shown.ts';
import { goToPixel } from '../state/view/navigate.ts';
import { Button } from '../ui/Button.tsx';
import { formatCount } from '../ui/format.ts';
import { NumberField } from '../ui/NumberField.tsx';
import { Row } from '../ui/Row.tsx';
import { Section } from '../ui/Section.tsx';
import { Fact } from './FileFacts.tsx';

function FieldFigures({ paneId }: { paneId: string }): ReactNode {
  const shown = useShown((all) => [all[paneId], ...Object.values(all)].find((each) => each?.image.field));
  const field = shown?.image.field;
  if (!field) return null;
  return (
    <>
      <dl className="facts" aria-label="Figures of the field">
        {fieldFacts(field).map(([name, value]) => (
          <Fact key={name} name={name}>
            {value}
          </Fact>
        ))}
      </dl>
      <Button onClick={() => goToPixel(shown.placement, field.worst)}>Go to the largest error</Button>
    </>
  );
}

function Labels({ paneId }: { paneId: string }): ReactNode {
  const shown = useShown(({ [paneId]: own }) => own?.labelsOver ?? own);
  if (shown?.legend?.kind !== 'labels') return null;
  const { legend, image } = shown;
  return (
    <Section title="Labels">
      <ul className="label-list" aria-label="Labels">
        {legend.labels.map((label) => (
          <li key={String([label.id, label.colour])} title={`${formatCount(label.pixels)} pixels`}>
            <LabelSwatch label={label} image={image} />
            {legend.more === 0 && <span>{formatNumber((100 * label.pixels) / (image.width * image.height), 2)}%</span>}
          </li>
        ))}
      </ul>
      {legend.more > 0 && <p className="hint">Only the first {legend.labels.length} are listed.</p>}
    </Section>
  );
}

export function DataFacts({ pane }: { pane: Pane }): ReactNode {
  const document = useDocument();
  const [{ input } = pane] = lineOf(document, pane);
  const [file, recipe] = [operandFile(document, input), operandRecipe(document, input)];
  const meaning = useQuery('describe', file && recipe && { recipe, measured: true }).value?.meaning;
  const found = useShown((all) => Object.values(all).find((each) => each?.image.field)?.image.field?.edge);
  const isField = meaning?.kind === 'distance' || found !== undefined;
  const hasGaps = meaning?.kind === 'scalar' || meaning?.kind === 'vectors' || meaning?.invalid !== undefined;
  return (
    <>
      {isField && (
        <Section title="Distance field">
          {file && (
            <Row label="Edge value" hint="The value at the edge of the shape">
              <NumberField
                label="Edge value"
                value={file.assume?.edge}
                placeholder="Found"
                onChange={(edge) => assumeOfFile(file.id, { edge })}
                onClear={() => assumeOfFile(file.id, { edge: undefined })}
              />
            </Row>
          )}
          <FieldFigures paneId={pane.id} />
        </Section>
      )}
      {file && hasGaps && !isField && (
        <Section title="Values">
          <Row label="Invalid value" hint="Samples of this value hold no measurement">
            <NumberField
              label="Invalid value"
              value={meaning.invalid}
              placeholder="None"
              onChange={(invalid) => assumeOfFile(file.id, { invalid })}
              onClear={() => assumeOfFile(file.id, { invalid: 'none' })}
            />
          </Row>
        </Section>
      )}
      <Labels paneId={pane.id} />
    </>
  );
}
