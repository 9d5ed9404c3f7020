import { describeCases } from '../support/cases';

describeCases('test/facts/cases');
