// #declare Size = 9;
/* { // Ball */ #debug "{ // Ball \" }"
#declare Size =
  1 /* ; */;
#declare Tint = color rgb <1, 0, 0>;
union { // Ball
  sphere { 0, Size pigment { Tint } } // }
}
#declare Size = 2;
