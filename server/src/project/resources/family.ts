import type { Place } from '../../text/span';
import type { NodeId, YamlPath } from '../node';
import type { Code, Resource, ResourceKind } from './resource';

/** The resources that are read in one way. */
export interface Family {
  readonly kinds: readonly ResourceKind[];
  ids(kind: ResourceKind): readonly NodeId[];
  inFile(file: string): readonly NodeId[];
  find(id: NodeId): Found | undefined;
  /** Those of its tests that are attached to a node. */
  attached?(id: NodeId): readonly NodeId[];
  /** The macros that `on-run-start` and `on-run-end` call. */
  calledByHooks?(): readonly NodeId[];
  /** Does the work of `ids` in small steps. */
  prepare(): Generator<void>;
}

/** An enabled resource. Each part is worked out when it is asked for. */
export interface Found {
  resource(): Resource;
  /** Its `dependsOn.nodes`, where they cost much less than the rest. */
  parents?(): readonly NodeId[];
  code?(): Code | undefined;
  mention?(dependency: NodeId): Place | YamlPath | undefined;
  configAt?(key: string): Place | YamlPath | undefined;
}

/** Calls a step for each key, and pauses after each. */
export function* inSteps<Key>(keys: Iterable<Key>, step: (key: Key) => unknown): Generator<void> {
  for (const key of keys) {
    step(key);
    yield;
  }
}
