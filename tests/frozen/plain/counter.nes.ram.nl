$0010/2#frames#Since power-on.
$2000#PPUCTRL#
$6006#lives#
