// Quartus's flip-flops, and the arithmetic of its library of parameterized modules.

module dffe(input d, clk, input tri1 clrn, prn, ena, output reg q = 0);
  always @(posedge clk or negedge clrn or negedge prn)
    if (!clrn) q <= 0;
    else if (!prn) q <= 1;
    else if (ena) q <= d;
endmodule

module lpm_mult #(parameter lpm_widtha = 1, lpm_widthb = 1, lpm_widthp = 2, lpm_pipeline = 0,
    parameter lpm_representation = "UNSIGNED")
    (input [lpm_widtha-1:0] dataa, input [lpm_widthb-1:0] datab, input clock, aclr, sclr, sum,
     input tri1 clken, output [lpm_widthp-1:0] result);
  localparam BITS = lpm_widtha + lpm_widthb, IS_SIGNED = lpm_representation == "SIGNED";
  wire signed [lpm_widtha:0] a = {IS_SIGNED && dataa[lpm_widtha-1], dataa};
  wire signed [lpm_widthb:0] b = {IS_SIGNED && datab[lpm_widthb-1], datab};
  wire signed [BITS+lpm_widthp:0] product = a * b;
  // A narrow result has the highest bits.
  wire [lpm_widthp-1:0] kept = product >>> (BITS > lpm_widthp ? BITS - lpm_widthp : 0);
  tilewright_delay #(lpm_widthp, lpm_pipeline) pipeline(clock, clken, aclr, kept, result);
endmodule

module lpm_divide #(parameter lpm_widthn = 1, lpm_widthd = 1, lpm_pipeline = 0,
    parameter lpm_nrepresentation = "UNSIGNED", lpm_drepresentation = "UNSIGNED",
    parameter lpm_hint = "LPM_REMAINDERPOSITIVE=TRUE")
    (input [lpm_widthn-1:0] numer, input [lpm_widthd-1:0] denom, input clock, aclr,
     input tri1 clken, output [lpm_widthn-1:0] quotient, output [lpm_widthd-1:0] remain);
  localparam [39:0] LAST_WORD = lpm_hint;
  wire signed [lpm_widthn:0] n = {lpm_nrepresentation == "SIGNED" && numer[lpm_widthn-1], numer};
  wire signed [lpm_widthd:0] d = {lpm_drepresentation == "SIGNED" && denom[lpm_widthd-1], denom};
  wire signed [lpm_widthn:0] whole = n / d;
  wire signed [lpm_widthd:0] rest = n % d;
  wire borrows = LAST_WORD != "FALSE" && rest < 0;
  wire [lpm_widthn-1:0] q = !borrows ? whole : d < 0 ? whole + 1 : whole - 1;
  wire [lpm_widthd-1:0] r = !borrows ? rest : d < 0 ? rest - d : rest + d;
  tilewright_delay #(lpm_widthn + lpm_widthd, lpm_pipeline)
    pipeline(clock, clken, aclr, {q, r}, {quotient, remain});
endmodule
