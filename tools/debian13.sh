#!/usr/bin/env bash
# Run a command in a Debian 13 that has the real Blender and Xvfb, made in ROOT on first use (1.8 GB). Needs root.
#
#   tools/debian13.sh [--share FOLDER]... ROOT COMMAND...
#
# The project and each shared folder appear at their own paths. Where mounting is forbidden they are copied in
# instead, and what the command writes to them stays in ROOT.
set -euo pipefail

PACKAGES=(
    blender python3-numpy python3-pytest python3-requests
    xvfb xauth imagemagick libegl1 libegl-mesa0 libgl1-mesa-dri
)

project=$(realpath "$(dirname "$0")/..")
shared=("$project")
while [[ ${1-} == --share ]]; do
    mkdir -p "$2"
    shared+=("$(realpath "$2")")
    shift 2
done
if (($# < 2)); then
    sed -n '2,7s/^# \?//p' "$0" >&2
    exit 2
fi
root=$(realpath --canonicalize-missing "$1")
shift

mount_shared() {
    mount --rbind /proc "$root/proc"
    mount --rbind /dev "$root/dev"
    for folder in "${shared[@]}"; do
        mkdir -p "$root$folder"
        mount --bind "$folder" "$root$folder"
    done
}

copy_shared() {
    for folder in "${shared[@]}"; do
        mkdir -p "$root$folder"
        # Status 1 only says that other work changed a file meanwhile.
        { tar -C "$folder" --exclude='./.venv*' --exclude=./.git -c . || (($? == 1)); } | tar -C "$root$folder" -x
    done
}

enter() {
    local start=/
    for folder in "${shared[@]}"; do
        [[ $PWD/ == "$folder"/* ]] && start=$PWD
    done
    local inside=(chroot "$root" env --chdir="$start" PATH=/usr/sbin:/usr/bin LC_ALL=C.UTF-8 "$@")
    if unshare --mount true 2>/dev/null; then  # the mounts end with the command, so ROOT is always safe to delete
        unshare --mount bash -ec "$(declare -p root shared; declare -f mount_shared); mount_shared; exec \"\$@\"" \
            - "${inside[@]}"
    else
        echo "Mounting is forbidden here: copying the project into a plain chroot" >&2
        copy_shared
        "${inside[@]}"
    fi
}

make_root() {
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -qq --no-install-recommends debootstrap
    local source # the one that this machine's own Debian packages come from
    # shellcheck disable=SC2016
    source=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    # dpkg's flush after every file takes most of the time, and a broken root is simply made again.
    mkdir -p "$root/etc/dpkg/dpkg.cfg.d"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/no-flush"
    [[ -x $root/usr/bin/apt-get && ! -d $root/debootstrap ]] ||
        debootstrap --variant=minbase trixie "$root" ${source:+"$source"}
    cp /etc/hosts "$root/etc/"
    apt-config dump Acquire::Check-Valid-Until Acquire::http >"$root/etc/apt/apt.conf.d/90host"
    enter apt-get update -qq
    enter apt-get install -qq --no-install-recommends "${PACKAGES[@]}"
    enter apt-get clean
    echo "${PACKAGES[*]}" >"$root/.packages"
}

if [[ $(cat "$root/.packages" 2>/dev/null) != "${PACKAGES[*]}" ]]; then
    echo "Making a Debian 13 with Blender in $root" >&2
    (make_root) >/dev/null
fi
enter "$@"
