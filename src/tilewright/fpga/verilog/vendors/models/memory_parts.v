// What the models of both vendors' memories and queues are made of.

// An array with two ports, which may differ in width by a power of two. An image has words of WIDTH
// bits. A port's `old` is the word at its address, and `merged` has new data in the chosen lanes.
module tilewright_array #(parameter WIDTH = 1, DEPTH = 2, IMAGE = "",
    parameter [WIDTH-1:0] FILL = 0,
    parameter WIDTH_A = WIDTH, ADDRESS_BITS_A = 1, LANES_A = 1, WRITES_A = 1,
    parameter WIDTH_B = WIDTH, ADDRESS_BITS_B = 1, LANES_B = 1, WRITES_B = 1)
    (input clock_a, input [ADDRESS_BITS_A-1:0] address_a, input [LANES_A-1:0] lanes_a,
     input [WIDTH_A-1:0] data_a, output [WIDTH_A-1:0] old_a, merged_a,
     input clock_b, input [ADDRESS_BITS_B-1:0] address_b, input [LANES_B-1:0] lanes_b,
     input [WIDTH_B-1:0] data_b, output [WIDTH_B-1:0] old_b, merged_b);
  reg [WIDTH-1:0] words[0:DEPTH-1];
  integer i;
  initial begin
    if (FILL != 0) for (i = 0; i < DEPTH; i = i + 1) words[i] = FILL;
    if (IMAGE != "") $readmemh(IMAGE, words);
  end
  genvar side, n;
  for (side = 0; side < 2; side = side + 1) begin : port
    localparam BITS = side ? WIDTH_B : WIDTH_A, LANES = side ? LANES_B : LANES_A;
    localparam ADDRESS_BITS = side ? ADDRESS_BITS_B : ADDRESS_BITS_A;
    localparam SPAN = BITS > WIDTH ? BITS / WIDTH : 1, SHARES = BITS < WIDTH ? WIDTH / BITS : 1;
    // A piece lies within one lane and one word.
    localparam PIECE = BITS / LANES < WIDTH ? BITS / LANES : WIDTH;
    wire clock = side ? clock_b : clock_a;
    wire [ADDRESS_BITS-1:0] address = side ? address_b : address_a;
    wire [LANES-1:0] lanes = side ? lanes_b : lanes_a;
    wire [BITS-1:0] data = side ? data_b : data_a;
    wire [BITS-1:0] old, merged;
    for (n = 0; n < BITS; n = n + PIECE) begin : piece
      wire [ADDRESS_BITS+$clog2(SPAN)-1:0] row =
        SPAN > 1 ? address * SPAN + n / WIDTH : address >> $clog2(SHARES);
      wire is_chosen = lanes[n / (BITS / LANES)];
      assign merged[n +: PIECE] = is_chosen ? data[n +: PIECE] : old[n +: PIECE];
      wire [WIDTH-1:0] word = words[row];
      wire [31:0] share = address & (SHARES - 1);
      assign old[n +: PIECE] = word >> (SHARES > 1 ? share * BITS + n : n % WIDTH);
      if (side ? WRITES_B : WRITES_A) begin : writing
        genvar s;
        for (s = 0; s < SHARES; s = s + 1) begin : each_share
          always @(posedge clock) if (is_chosen && (SHARES == 1 || share == s))
            words[row][(s * BITS + n) % WIDTH +: PIECE] <= data[n +: PIECE];
        end
      end
    end
  end
  assign old_a = port[0].old, merged_a = port[0].merged;
  assign old_b = port[1].old, merged_b = port[1].merged;
endmodule

// A chain of registers, or with no stages, a wire.
module tilewright_delay #(parameter WIDTH = 1, STAGES = 1, parameter [WIDTH-1:0] START = 0)
    (input clock, enable, clear, input [WIDTH-1:0] in, output [WIDTH-1:0] out);
  if (STAGES > 0) begin : chain
    reg [STAGES*WIDTH-1:0] held = {STAGES{START}};
    always @(posedge clock or posedge clear)
      if (clear) held <= {STAGES{START}};
      else if (enable) held <= {held, in};
    assign out = held[(STAGES-1)*WIDTH +: WIDTH];
  end else begin : straight
    assign out = in;
  end
endmodule
