// A parsed selector, as the host's `selector/step.rs` writes it.

export type Step =
  | { kind: 'css'; list: Complex[]; native: string | null }
  | { kind: 'xpath'; path: string }
  | { kind: 'text' | 'label'; pattern: Pattern }
  | { kind: 'attribute'; name: string; pattern: Pattern }
  | RoleQuery
  | { kind: 'nth'; index: number }
  | { kind: 'visible'; wanted: boolean }
  | { kind: 'has-text'; pattern: Pattern; wanted: boolean }
  | { kind: 'has'; steps: Step[]; wanted: boolean }
  | { kind: 'and' | 'or'; steps: Step[] };

export interface Regex {
  kind: 'regex';
  source: string;
  flags: string;
}

export type Pattern = { kind: 'contains' | 'exact' | 'quoted'; text: string } | Regex;

export type Operator = '=' | '*=' | '^=' | '$=' | '|=' | '~=';

export type Comparison = { kind: 'text'; operator: Operator; text: string; ignoreCase: boolean } | Regex;

export interface RoleQuery {
  kind: 'role';
  role: string;
  includeHidden: boolean;
  states: Record<string, boolean | number | 'mixed'>;
  name: Comparison | null;
  description: Comparison | null;
}

export type Complex = Compound[];

export interface Compound {
  combinator: ' ' | '>' | '+' | '~';
  /** Empty for the `:scope` that a leading combinator implies. */
  css: string;
  pseudos: Pseudo[];
}

export type Pseudo =
  | { kind: 'scope' | 'visible' }
  | { kind: 'text' | 'has-text'; pattern: Pattern }
  | { kind: 'is' | 'not' | 'has'; list: Complex[] }
  | { kind: 'nth-match'; list: Complex[]; position: number };
