// What src/routes/api_*.cpp send, and what three.js's scripts define.

import * as three from "three";
import { OrbitControls } from "three/examples/jsm/controls/OrbitControls";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader";

declare global {
  const THREE: typeof three & {
    OrbitControls: typeof OrbitControls;
    GLTFLoader: typeof GLTFLoader;
  };
}

export interface NamedType {
  entity_type: string;
  type_name: string;
}

/** Which rows of a table these are. `count` is of all that match the search. */
interface Page {
  count: number;
  offset: number;
}

type Standing = "cached" | "pushed" | "pinned";

export interface CatalogueEntry {
  checksum: string;
  name: string;
  version: string;
  vendor: string;
  licence: string;
  entity_types: string[];
  /** Its own, and then those that were mapped to it. */
  types: (NamedType & {
    mapped: boolean;
    served_by: { checksum: string; standing: Standing | "mapped" | "upstream" } | null;
  })[];
  tags: string[];
  signers: { key: string; name: string }[];
  bytes: number;
  whole: boolean;
  verdict: "unchecked" | "decodes" | "decodes_in_part" | "broken";
  standing: Standing;
}

export interface Catalogue extends Page {
  total: number;
  models: CatalogueEntry[];
}

export interface Model extends CatalogueEntry {
  states: { name: string; triangles: number[]; infrared_triangles: number[] }[];
  sounds: { name: string; when: string; digest: string }[];
  fields: { name: string; values: { name: string; bits: number }[]; at_rest: string }[];
  lights: string[];
  stations: string[];
}

type Origin = "own" | "by_type" | "stand_in" | "none";

/** What the server has for an entity. */
export interface Supply {
  origin: Origin;
  state:
    | "held"
    | "unchecked"
    | "arriving"
    | "asking"
    | "in_part"
    | "broken"
    | "refused"
    | "missing";
  /** The origin, or "none" if that model cannot be used. */
  outfit: Origin;
  checksum: string;
  model: string;
  /** Whether the catalogue has it. */
  listed: boolean;
  cause: string;
  remedy: string;
}

export interface Entity extends NamedType, Supply {
  id: string;
  marking: string;
  silent_s: number;
}

export interface UnmodelledType extends NamedType {
  entities: number;
  stand_in: string;
  /** Entities with one origin and state, and one of their models. */
  groups: (Supply & { entities: number; models: number })[];
}

export interface Transfer {
  checksum: string;
  name: string;
  held_bytes: number;
  total_bytes: number;
}

export interface Link {
  peer: string;
  up: boolean;
  ever_up: boolean;
  since_s: number;
  why: string;
  bits_per_second: number;
  sent: Record<string, number>;
  received: Record<string, number>;
}

export interface Status {
  revision: number;
  settings: {
    dis: string;
    exercise: number;
    transfer: string;
    pushing: "open" | "token" | "closed";
  };
  faults: { cause: string; remedy: string }[];
  representations: number;
  store_bytes: number;
  quota_bytes: number;
  hits: number;
  misses: number;
  saved_bytes: number;
  /** With every overhead, and with the console's own traffic. */
  lan_sent_bytes: number;
  http_sent_bytes: number;
  lan_model_bytes: number;
  http_model_bytes: number;
  follows_entities: boolean;
  pdus_skipped: number;
  entity_count: number;
  entities: Entity[];
  entities_page: Page;
  unmodelled_count: number;
  unmodelled: UnmodelledType[];
  unmodelled_page: Page;
  /** Those on their way in, those on their way out on the LAN, and the number of both. */
  transfers: Transfer[];
  sending: Transfer[];
  transfer_count: number;
  http_downloads: number;
  http_uploads: number;
  gateway: { links: Link[]; saved_bytes: number; standby: boolean } | null;
}
