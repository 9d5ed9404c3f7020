import {
  exposureRestsOnViews,
  modelHasManyLeafChildren,
  modelRefsNothing,
  rejoinsAnUpstreamConcept,
  sourceReadDirectlyByManyModels,
  stagingReadsStaging,
  tooManyJoins,
} from './adjudicate';
import {
  exposureRestsOnPrivateModels,
  hardCodedReference,
  longChainOfViews,
  readsRawSourceOutsideStaging,
  sourceDeclaredTwice,
  stagingReadsDownstream,
} from './enforce';
import type { PracticeText } from './practice';
import {
  fileInUnexpectedDirectory,
  modelNameBreaksConvention,
  publicModelWithoutContract,
  sourceFreshnessUndeclared,
} from './recommend';
import {
  modelHasNoDescription,
  noPrimaryKeyTest,
  sourceHasNoDescription,
  sourceIsNeverUsed,
} from './unclassed';

export const PRACTICE_THEMES: Readonly<Record<string, readonly PracticeText[]>> = {
  'Practices: enforce': [
    stagingReadsDownstream,
    readsRawSourceOutsideStaging,
    sourceDeclaredTwice,
    hardCodedReference,
    exposureRestsOnPrivateModels,
    longChainOfViews,
  ],
  'Practices: recommend': [
    modelNameBreaksConvention,
    fileInUnexpectedDirectory,
    sourceFreshnessUndeclared,
    publicModelWithoutContract,
  ],
  'Practices: adjudicate': [
    modelHasManyLeafChildren,
    sourceReadDirectlyByManyModels,
    rejoinsAnUpstreamConcept,
    tooManyJoins,
    modelRefsNothing,
    stagingReadsStaging,
    exposureRestsOnViews,
  ],
  'Practices: unclassed': [
    noPrimaryKeyTest,
    sourceIsNeverUsed,
    modelHasNoDescription,
    sourceHasNoDescription,
  ],
};

export const PRACTICE_TEXTS: readonly PracticeText[] = Object.values(PRACTICE_THEMES).flat();
