import { describeCases } from '../../support/cases';

describeCases(import.meta.dirname);
