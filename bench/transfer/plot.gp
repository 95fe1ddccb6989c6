# usage: gnuplot -c plot.gp FIGURES CLIENTS OUT.png
# A line of FIGURES has the clients, the loss in per cent, the tool, its bytes and its seconds.
set terminal pngcairo size 960, 400 font "DejaVu Sans,11"
set output ARG3
set multiplot layout 1, 2

tools = "repnet udpcast_fec udpcast uftp"
array titles = ["repnet", "udpcast with --fec", "udpcast", "uftp"]
array colours = ["#0072b2", "#009e73", "#e69f00", "#cc79a7"]
array marks = [7, 9, 4, 2]
rows(i) = sprintf("< awk '$1 == %s && $3 == \"%s\"' %s", ARG2, word(tools, i), ARG1)

set border 3
set tics nomirror
set grid ytics
set key left top Left reverse
set offsets 0.5, 0.5, 0, 0
set xtics (0, 1, 5, 20)
set xlabel sprintf("Packets lost by each of %s clients, %%", ARG2)
set yrange [0:*]

do for [column = 4:5] {
  set ylabel column == 4 ? "Bytes sent / the model's bytes" : "Seconds until the last client is done"
  plot for [i = 1:4] rows(i) using 2:column with linespoints \
    linewidth 2 linecolor rgb colours[i] pointtype marks[i] title titles[i]
  unset key
}
