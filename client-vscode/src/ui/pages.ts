/** Read-only documents that show an answer of the server. */

import * as vscode from "vscode";

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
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

  /** Shows `text` in the tab called `name`, in place of what that tab held. */
  async show(name: string, text: string, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    const uri = vscode.Uri.from({ scheme: this.scheme, path: name });
    this.texts.set(uri.path, text);
    this.changed.fire(uri);
    await vscode.window.showTextDocument(uri, { preview: false, selection: new vscode.Range(0, 0, 0, 0), ...options });
  }

  async close(name: string): Promise<void> {
    await vscode.window.tabGroups.close(this.tabs(name));
  }

  /** The editor group that shows the page, if one does. */
  column(name: string): vscode.ViewColumn | undefined {
    return this.tabs(name)[0]?.group.viewColumn;
  }

  private tabs(name: string): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(
        ({ input }) =>
          input instanceof vscode.TabInputText && input.uri.scheme === this.scheme && input.uri.path === name,
      );
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
