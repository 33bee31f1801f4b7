// What the FIFO generator makes. Its words are as wide as the narrower side, and of those that
// make one wide word, the first is the highest.
module tilewright_fifo #(parameter WIDTH_W = 1, WIDTH_R = 1, DEPTH = 16, IS_COMMON = 1, STAGES = 2,
    parameter FALLS_THROUGH = 0, REGISTERS = 0, IS_SYNCHRONOUS = 1, FULL_IN_RESET = 0,
    parameter RESETS_DOUT = 1, parameter [WIDTH_R-1:0] DOUT_RESET = 0,
    parameter FULL_ON = 1, FULL_OFF = 1, EMPTY_ON = 1, EMPTY_OFF = 1, COUNTS_ALL = 0)
    (input wr_clk, rd_clk, rst, wr_en, rd_en, input [WIDTH_W-1:0] din, output [WIDTH_R-1:0] dout,
     output full, almost_full, empty, almost_empty, valid, wr_rst_busy, rd_rst_busy,
     output reg wr_ack = 0, overflow = 0, underflow = 0, prog_full = 0, prog_empty = 1,
     output [31:0] wr_data_count, rd_data_count);
  localparam WIDTH = WIDTH_W < WIDTH_R ? WIDTH_W : WIDTH_R;
  localparam SPAN_W = WIDTH_W / WIDTH, SPAN_R = WIDTH_R / WIDTH, BITS = $clog2(DEPTH * SPAN_W);
  // With two clocks, one place stays free.
  localparam ROOM = DEPTH - !IS_COMMON;
  reg [WIDTH-1:0] words[0:DEPTH*SPAN_W-1];
  reg [BITS:0] written = 0, taken = 0;
  wire [BITS:0] written_as_seen, taken_as_seen;

  // An asynchronous reset goes on for some cycles of each clock.
  wire clear = rst && !IS_SYNCHRONOUS;
  reg [2:0] write_reset = 0, read_reset = 0;
  always @(posedge wr_clk or posedge clear) write_reset <= clear ? 7 : write_reset >> 1;
  always @(posedge rd_clk or posedge clear) read_reset <= clear ? 3 : read_reset >> 1;
  assign wr_rst_busy = IS_SYNCHRONOUS ? rst : write_reset[0];
  assign rd_rst_busy = IS_SYNCHRONOUS ? rst : read_reset[0];
  tilewright_delay #(BITS + 1, IS_COMMON ? 0 : STAGES + 1)
    to_read_side(rd_clk, 1'b1, clear, written, written_as_seen),
    to_write_side(wr_clk, 1'b1, clear, taken, taken_as_seen);

  wire [BITS:0] unfreed = written - taken_as_seen, unread = written_as_seen - taken;
  wire [BITS:0] used = (unfreed + SPAN_W - 1) / SPAN_W, ready = unread / SPAN_R;
  wire is_barred = FULL_IN_RESET && write_reset[0];
  assign full = used >= ROOM || is_barred, almost_full = used >= ROOM - 1 || is_barred;
  wire writes = wr_en && !full && !wr_rst_busy;
  integer w, r;
  always @(posedge wr_clk) begin
    if (writes)
      for (w = 0; w < SPAN_W; w = w + 1)
        words[written[BITS-1:0] + w] <= din[WIDTH_W-1-w*WIDTH -: WIDTH];
    written <= wr_rst_busy ? 0 : written + (writes ? SPAN_W : 0);
    {wr_ack, overflow} <= {writes, wr_en && full};
    // The marks of a queue that falls through count the two words on their way out.
    prog_full <= wr_rst_busy ? FULL_IN_RESET
      : used + 2 * FALLS_THROUGH >= (prog_full ? FULL_OFF : FULL_ON);
  end

  reg [WIDTH_R-1:0] first = DOUT_RESET, second = DOUT_RESET;
  reg has_first = 0, has_second = 0;
  wire passes = has_first && (!FALLS_THROUGH || !has_second || rd_en);
  wire reads = ready != 0 && (FALLS_THROUGH ? !has_first || passes : rd_en);
  wire [31:0] all = ready + (FALLS_THROUGH ? 0 + has_first + has_second : 0);
  assign empty = FALLS_THROUGH ? !has_second : ready == 0;
  assign almost_empty = FALLS_THROUGH ? !(has_first && has_second) : ready <= 1;
  assign {dout, valid} = FALLS_THROUGH || REGISTERS ? {second, has_second} : {first, has_first};
  assign rd_data_count = COUNTS_ALL ? all : ready;
  assign wr_data_count = !COUNTS_ALL ? used : IS_COMMON ? all : used + 2;
  always @(posedge rd_clk) begin
    if (reads)
      for (r = 0; r < SPAN_R; r = r + 1)
        first[WIDTH_R-1-r*WIDTH -: WIDTH] <= words[taken[BITS-1:0] + r];
    if (passes) second <= first;
    taken <= taken + (reads ? SPAN_R : 0);
    has_first <= reads || has_first && !passes;
    has_second <= passes || FALLS_THROUGH && has_second && !rd_en;
    underflow <= rd_en && empty;
    prog_empty <= ready + 2 * FALLS_THROUGH <= (prog_empty ? EMPTY_OFF : EMPTY_ON);
    if (rd_rst_busy) begin
      {taken, has_first, has_second, prog_empty} <= 1;
      {first, second} <= RESETS_DOUT ? {2{DOUT_RESET}} : {first, second};
    end
  end
endmodule
