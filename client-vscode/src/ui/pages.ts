/** Read-only documents that show an answer of the server. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly registration: vscode.Disposable;

  constructor(private readonly scheme: string) {
    this.registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.text(uri.path) ?? "Run the command again to see this page.";
  }

  text(name: string): string | undefined {
    return this.texts.get(name);
  }

  /** Shows `text` in place of the earlier page called `name`, or else in `column`. */
  async show(name: string, text: string, column?: vscode.ViewColumn): Promise<void> {
    const earlier = this.tabs(name);
    this.texts.set(name, text);
    // A new address each time, or VS Code would show its cached text until a refresh came through.
    const uri = vscode.Uri.from({ scheme: this.scheme, path: name, query: randomUUID() });
    await vscode.window.showTextDocument(uri, { preview: false, viewColumn: earlier[0]?.group.viewColumn ?? column });
    await vscode.window.tabGroups.close(this.tabs(name, uri), true);
  }

  async close(name: string): Promise<void> {
    await vscode.window.tabGroups.close(this.tabs(name));
  }

  private tabs(name: string, except?: vscode.Uri): vscode.Tab[] {
    const isPage = ({ scheme, path, query }: vscode.Uri) =>
      scheme === this.scheme && path === name && query !== except?.query;
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return tabs.filter(({ input }) => input instanceof vscode.TabInputText && isPage(input.uri));
  }

  dispose(): void {
    this.registration.dispose();
  }
}
