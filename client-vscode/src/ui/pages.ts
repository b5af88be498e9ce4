/** A read-only document that shows an answer of the server. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { tabsOf } from "./places";

export interface Content {
  text: string;
  links?: vscode.DocumentLink[];
  /** What its Copy button gives. */
  copy?: string;
}

export class Page implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.Disposable {
  private uri: vscode.Uri | undefined;
  content: Content = { text: "Run the command again to see this page." };
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration: vscode.Disposable;

  constructor(
    private readonly scheme: string,
    private readonly language: string,
  ) {
    this.registration = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.languages.registerDocumentLinkProvider({ scheme }, this),
    );
  }

  provideTextDocumentContent(): string {
    return this.content.text;
  }

  provideDocumentLinks(): vscode.DocumentLink[] | undefined {
    return this.content.links;
  }

  get tabs(): vscode.Tab[] {
    return this.uri ? tabsOf(this.uri) : [];
  }

  /** Shows `content` in place of the earlier one, or else in `column`. */
  async show(title: string, content: Content, column?: vscode.ViewColumn): Promise<void> {
    const [earlier, viewColumn] = [this.uri, this.tabs[0]?.group.viewColumn ?? column];
    // A tab shows only what follows the last slash. The query keeps VS Code from showing its cached text.
    this.uri = vscode.Uri.from({ scheme: this.scheme, path: title.replace(/[\\/]/g, "∕"), query: randomUUID() });
    this.content = content;
    const document = await vscode.workspace.openTextDocument(this.uri);
    await vscode.languages.setTextDocumentLanguage(document, this.language);
    await vscode.window.showTextDocument(document, { preview: false, viewColumn });
    if (earlier) await vscode.window.tabGroups.close(tabsOf(earlier), true);
  }

  /** Changes the page where it is, without taking the focus. */
  update(content: Content): void {
    this.content = content;
    if (this.uri) this.changed.fire(this.uri);
  }

  async close(): Promise<void> {
    await vscode.window.tabGroups.close(this.tabs);
  }

  dispose(): void {
    this.registration.dispose();
  }
}
