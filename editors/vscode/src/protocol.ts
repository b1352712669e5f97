// What the server's commands and notifications hold.
import type { Location } from "vscode-languageclient";

export type PartKind =
  | "plain"
  | "title"
  | "create"
  | "read"
  | "update"
  | "replace"
  | "delete"
  | "warning"
  | "error"
  | "name"
  | "value"
  | "unknown"
  | "secret";

export interface Line {
  indent: string;
  parts: { kind: PartKind; text: string }[];
  location?: Location;
}

export interface Report {
  lines: Line[];
}

export interface Graph {
  title: string;
  nodes: { key: string; type: string; kind: "create" | "read"; location: Location | null }[];
  edges: { from: number; to: number; kind: "parent" | "dependency" }[];
  errors: number;
}

export interface Project {
  name: string;
  uri: string;
}

export interface Status {
  downloading: string[];
  missing: { package: string; reason: string }[];
  offline: boolean;
}
