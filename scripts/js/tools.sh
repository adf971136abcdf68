# Sourced from the repository's root. Puts the pinned JavaScript tools on the PATH.
# They are installed once for each version of the lock file, and shared by every checkout.
command -v npm >/dev/null || { echo "Working on VisionQA's JavaScript needs Node.js 20 or later, with npm." >&2; exit 1; }

tools="${XDG_CACHE_HOME:-$HOME/.cache}/visionqa/js-tools-$(cksum <scripts/js/package-lock.json | cut -d' ' -f1)"
if [ ! -d "$tools/node_modules" ]; then
    mkdir -p "$tools"
    draft=$(mktemp -d "$tools/draft.XXXXXX")
    cp scripts/js/package.json scripts/js/package-lock.json "$draft"
    (cd "$draft" && npm ci --ignore-scripts --no-audit --no-fund >&2)
    [ -d "$tools/node_modules" ] || mv "$draft/node_modules" "$tools"
    rm -r "$draft"
fi
[ -L scripts/js/node_modules ] || rm -rf scripts/js/node_modules
ln -sfn "$tools/node_modules" scripts/js/node_modules
PATH="$tools/node_modules/.bin:$PATH"
