import type { Check } from '../check';
import { EXPOSURE_CHECKS } from './exposures';
import { MACRO_CHECKS } from './macros';
import { MODEL_ACCESS_CHECKS } from './model-access';
import { MODEL_CODE_CHECKS } from './model-code';
import { MODEL_COLUMN_CHECKS } from './model-columns';
import { MODEL_CONFIG_CHECKS } from './model-config';
import { MODEL_DESCRIPTION_CHECKS } from './model-descriptions';
import { MODEL_FILE_CHECKS } from './model-files';
import { MODEL_PARENT_CHECKS } from './model-parents';
import { MODEL_READER_CHECKS } from './model-readers';
import { MODEL_TEST_CHECKS } from './model-tests';
import { PROJECT_CHECKS } from './project';
import { SEED_CHECKS } from './seeds';
import { SNAPSHOT_CHECKS } from './snapshots';
import { SOURCE_CHECKS } from './sources';
import { TEST_CHECKS } from './tests';

/** In the order of their codes. */
export const MANIFEST_CHECKS: readonly Check[] = [
  ...EXPOSURE_CHECKS,
  ...MACRO_CHECKS,
  ...MODEL_ACCESS_CHECKS,
  ...MODEL_CODE_CHECKS,
  ...MODEL_COLUMN_CHECKS,
  ...MODEL_CONFIG_CHECKS,
  ...MODEL_DESCRIPTION_CHECKS,
  ...MODEL_FILE_CHECKS,
  ...MODEL_PARENT_CHECKS,
  ...MODEL_READER_CHECKS,
  ...MODEL_TEST_CHECKS,
  ...PROJECT_CHECKS,
  ...SEED_CHECKS,
  ...SNAPSHOT_CHECKS,
  ...SOURCE_CHECKS,
  ...TEST_CHECKS,
].sort((first, second) => (first.code < second.code ? -1 : 1));
