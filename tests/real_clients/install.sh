#!/bin/sh
# Installs the clients of package.json in node_modules, with the Node that runs them in its .node
# and PowerShell in its .pwsh.
set -eu
cd "$(dirname "$0")"
node="$PWD/node_modules/.node"
pwsh="$PWD/node_modules/.pwsh"

from_conda_forge() {
    if conda=$(command -v micromamba || command -v mamba || command -v conda); then
        "$conda" create --quiet --yes --prefix "$2" --override-channels -c conda-forge "$3"
    else
        echo "These tests need $1. Put it on your PATH, or install micromamba," >&2
        echo "with which this script gets it from conda-forge." >&2
        exit 1
    fi
}

is_recent() {
    "$1" -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null
}

if ! is_recent "$node/bin/node"; then
    rm -rf "$node"
    if is_recent node; then
        mkdir -p "$node/bin"
        ln -s "$(node -p process.execPath)" "$node/bin/node"
    else
        from_conda_forge "Node 22 or later" "$node" nodejs=22
    fi
fi

if ! [ -x "$pwsh/bin/pwsh" ]; then
    rm -rf "$pwsh"
    if found=$(command -v pwsh); then
        mkdir -p "$pwsh/bin"
        ln -s "$found" "$pwsh/bin/pwsh"
    else
        from_conda_forge "PowerShell 7" "$pwsh" powershell=7.6
    fi
fi

if ! cmp -s package.json node_modules/.installed; then
    PATH="$node/bin:$PATH" npm install --ignore-scripts --no-package-lock --no-audit --no-fund
    cp package.json node_modules/.installed
fi
