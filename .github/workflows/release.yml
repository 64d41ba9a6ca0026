# npm trusts this file by its name. See docs/releasing.md.
name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  npm:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
      id-token: write
    outputs:
      published: ${{ steps.changesets.outputs.published }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: '26'
          package-manager-cache: false
      - run: npm ci --ignore-scripts
      - run: node scripts/release/guard.ts
      - id: changesets
        name: Open the version pull request, or publish once it is merged
        uses: changesets/action@v2
        with:
          version-script: npm run release:version
          publish-script: npm run release
      - name: Attach the desktop bundles to the gateway's release
        if: steps.changesets.outputs.published == 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          npm run bundle:mcpb
          gh release upload "@plugdeck/gateway@$(jq -r .version apps/gateway/package.json)" plugdeck-*.mcpb

  mcp-registry:
    needs: npm
    if: needs.npm.outputs.published == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install mcp-publisher
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz --output - |
            tar -xz -C "$RUNNER_TEMP" mcp-publisher
          echo "$RUNNER_TEMP" >> "$GITHUB_PATH"
      - run: bash scripts/release/mcp-registry.sh github-oidc
