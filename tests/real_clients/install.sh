#!/bin/sh
# Installs the clients of package.json in node_modules, and the Node that runs them in its .node.
set -eu
cd "$(dirname "$0")"
node="$PWD/node_modules/.node"

is_recent() {
    "$1" -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null
}

if ! is_recent "$node/bin/node"; then
    rm -rf "$node"
    if is_recent node; then
        mkdir -p "$node/bin"
        ln -s "$(node -p process.execPath)" "$node/bin/node"
    elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
        "$conda" create --quiet --yes --prefix "$node" --override-channels -c conda-forge nodejs=22
    else
        echo "The clients need Node 22 or later. Put it on your PATH, or install micromamba," >&2
        echo "with which this script gets it from conda-forge." >&2
        exit 1
    fi
fi

if ! cmp -s package.json node_modules/.installed; then
    PATH="$node/bin:$PATH" npm install --ignore-scripts --no-package-lock --no-audit --no-fund
    cp package.json node_modules/.installed
fi
