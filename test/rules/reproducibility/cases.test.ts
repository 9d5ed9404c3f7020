import { describeCases } from '../../support/cases';

describeCases('test/rules/reproducibility');
