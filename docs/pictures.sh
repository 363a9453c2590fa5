#!/usr/bin/env bash
# Makes docs/play.png and docs/play.gif by playing `fairshot play` with real keys.
# It needs xvfb, xdotool, imagemagick and gifsicle. Give it a built `fairshot`, or it builds one.
set -euo pipefail
fairshot=${1:+$(realpath "$1")}
cd "$(dirname "${BASH_SOURCE[0]}")"
if [[ -z $fairshot ]]; then
    cargo build --release -p fairshot-cli
    fairshot=../target/release/fairshot
fi

work=$(mktemp -d)
exec 3< <(exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1280x720x24)
screen=$! game=
trap 'kill $game $screen 2>/dev/null || true; rm -r "$work"' EXIT
read -r number <&3
export DISPLAY=:$number

"$fairshot" play --film "$work/film" --seconds 8 --bots-shoot never &
game=$!

frame() { printf '%s/film/%05d.ppm' "$work" "$1"; }

# Waits for a frame, of 12 a second, and then gives the rest of its words to xdotool.
at() {
    until [[ -e $(frame "$1") ]]; do
        kill -0 $game
        sleep 0.005
    done
    xdotool "${@:2}"
}

# A rocket into the crates, and then the rifle at the crowd, with the server's ghosts.
at 2 mousemove 500 400 click 1 key 4
at 6 mousemove_relative -- -125 35
at 18 click 1
at 36 key 1 mousemove_relative -- 125 -8 keydown w
at 66 keyup w
at 72 mousedown 1
at 85 key g
wait $game

convert "$(frame 84)" -strip -dither None -colors 255 PNG8:play.png
frames=()
for index in {18..30} {76..91}; do frames+=("$(frame "$index")"); done
convert -delay 8 "${frames[@]}" -crop 660x480+290+0 +repage -resize 440x \
    -dither None -colors 64 "$work/play.gif"
gifsicle --optimize=3 --lossy=90 "$work/play.gif" --output play.gif
