# shellcheck shell=bash
# Sourced after needs.sh by the scripts that check the web build. Its tools are installed under
# target/tools, and nothing is installed outside the checkout but system packages.

tools=${CARGO_TARGET_DIR:-target}/tools
[[ $tools == /* ]] || tools=$PWD/$tools

# install_once FOLDER WANTED COMMAND...
# Runs the command unless it has already filled the folder with what is wanted.
install_once() {
    local folder=$1 wanted=$2
    shift 2
    [[ -f $folder/installed && $(<"$folder/installed") == "$wanted" ]] && return
    rm -rf "$folder"
    mkdir -p "$folder"
    "$@" >&2 && echo "$wanted" >"$folder/installed"
}

# install_from_npm NAME PACKAGE...    into $tools/NAME/node_modules
install_from_npm() {
    local folder=$tools/$1
    shift
    install_once "$folder" "$*" npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$@"
}

lint_javascript() {
    install_from_npm eslint eslint@9.39.5 @eslint/js@9.39.5 globals@17.15.1 || return
    local modules=$tools/eslint/node_modules
    NODE_PATH=$modules "$modules/.bin/eslint" --config tests/web/eslint.config.cjs --max-warnings 0 \
        web tests/web benches
}

need_to_browse() {
    need_to_build
    need_program python3
    need "Python's venv" python3-venv python3 -c "import ensurepip"
    need "Chromium, on the PATH or named by CHROMIUM" chromium command -v "${CHROMIUM:-chromium}"
}

make_venv() {
    python3 -m venv "$tools/python" &&
        "$tools/python/bin/pip" install --quiet --disable-pip-version-check -r tests/web/requirements.txt
}

# prepare_to_browse PROFILE FOLDER
# Installs Playwright, and builds the site and the desktop program, unless BALLPIT_WEB and BALLPIT
# name them. FOLDER is where cargo puts that profile.
prepare_to_browse() {
    local target=${CARGO_TARGET_DIR:-$PWD/target}
    install_once "$tools/python" "$(<tests/web/requirements.txt)" make_venv
    [[ -n ${BALLPIT_WEB:-} ]] || scripts/web build >&2
    [[ -n ${BALLPIT:-} ]] || cargo build --locked --profile "$1"
    export BALLPIT_WEB=${BALLPIT_WEB:-$target/web} BALLPIT=${BALLPIT:-$target/$2/ballpit}
    export PYTHONDONTWRITEBYTECODE=1
}
