import type { Family } from '../family';
import { claimAlignment } from './claim-alignment';
import { descriptionDrift } from './description-drift';
import { sameConcept } from './same-concept';
import { sentenceKind } from './sentence-kind';
import { severityFit } from './severity-fit';

export const TEXT_FAMILIES: readonly Family[] = [
  descriptionDrift,
  sentenceKind,
  claimAlignment,
  sameConcept,
  severityFit,
];
