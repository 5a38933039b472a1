# Starts the demo ($1) on the current X display, clicks in it, and quits once the bodies are asleep.
set -eu

"$1" --screenshot window.png &
demo=$!
trap 'kill $demo 2>/dev/null' EXIT

wait_for_title() {
    if ! window=$(timeout 120 xdotool search --sync --name "$1"); then
        echo "the window's title never became: $1" >&2
        exit 1
    fi
}

wait_for_title "jostle sandbox, bodies 0"
xdotool windowfocus "$window"
count=0
for button in 1 3 1 3; do
    count=$((count + 1))
    xdotool mousemove --window "$window" $((100 + 50 * count)) 560 \
        mousedown $button mouseup $button
    wait_for_title "bodies $count,"
done
wait_for_title "bodies 4, asleep 4"
xdotool key Escape
wait $demo
trap - EXIT
