/** Read-only documents that show an answer of the server. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

export interface Page {
  text: string;
  links?: vscode.DocumentLink[];
}

export class Pages implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.Disposable {
  private readonly pages = new Map<string, Page & { uri: vscode.Uri }>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration: vscode.Disposable;

  constructor(private readonly scheme: string) {
    this.registration = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.languages.registerDocumentLinkProvider({ scheme }, this),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.pages.get(uri.path)?.text ?? "Run the command again to see this page.";
  }

  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] | undefined {
    return this.pages.get(uri.path)?.links;
  }

  /** Shows `page` in place of the earlier one called `name`, or else in `column`. */
  async show(name: string, page: Page, column?: vscode.ViewColumn): Promise<void> {
    const earlier = this.tabs(name);
    // A new address each time, or VS Code would show its cached text until a refresh came through.
    const uri = vscode.Uri.from({ scheme: this.scheme, path: name, query: randomUUID() });
    this.pages.set(name, { ...page, uri });
    await vscode.window.showTextDocument(uri, { preview: false, viewColumn: earlier[0]?.group.viewColumn ?? column });
    await vscode.window.tabGroups.close(this.tabs(name, uri), true);
  }

  /** Changes a page where it is, without taking the focus. */
  update(name: string, page: Page): void {
    const uri = this.pages.get(name)?.uri;
    if (!uri) return;
    this.pages.set(name, { ...page, uri });
    this.changed.fire(uri);
  }

  isOpen(name: string): boolean {
    return this.tabs(name).length > 0;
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
