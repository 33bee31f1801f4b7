// Altera's queues. With its checking off, one that is written while full or read while empty goes
// wrong, as the real one does, though not in the same way.

module scfifo #(parameter lpm_width = 1, lpm_widthu = 1, lpm_numwords = 2, lpm_showahead = "OFF",
    parameter almost_full_value = 0, almost_empty_value = 0,
    parameter add_ram_output_register = "OFF", use_eab = "ON", allow_rwcycle_when_full = "OFF",
    parameter overflow_checking = "ON", underflow_checking = "ON")
    (input clock, aclr, sclr, wrreq, rdreq, input [lpm_width-1:0] data, output [lpm_width-1:0] q,
     output full, empty, almost_full, almost_empty, output [lpm_widthu-1:0] usedw);
  localparam SHOWS_AHEAD = lpm_showahead == "ON", IS_REGISTERED = add_ram_output_register == "ON";
  // The further cycles that a word takes to come through a block memory, and so to clear `empty`.
  localparam LATENCY = use_eab == "ON" ? 0 + SHOWS_AHEAD + IS_REGISTERED : 0;
  reg [lpm_width-1:0] words[0:(1 << lpm_widthu)-1];
  reg [lpm_widthu:0] written = 0, written_1 = 0, written_2 = 0, taken = 0;
  reg [lpm_width-1:0] last = 0;
  wire [lpm_widthu:0] used = written - taken;
  wire [lpm_width-1:0] next = words[taken[lpm_widthu-1:0]];
  wire reads = rdreq && (!empty || underflow_checking == "OFF");
  wire writes =
    wrreq && (!full || overflow_checking == "OFF" || allow_rwcycle_when_full == "ON" && rdreq);
  assign usedw = used, full = used == lpm_numwords;
  assign empty = taken == (LATENCY == 2 ? written_2 : LATENCY == 1 ? written_1 : written);
  wire is_past_low_mark;
  tilewright_level_mark #(lpm_widthu, lpm_numwords, almost_full_value)
    high_mark(clock, aclr, sclr, wrreq, rdreq, full, usedw, almost_full);
  tilewright_level_mark #(lpm_widthu, lpm_numwords, almost_empty_value)
    low_mark(clock, aclr, sclr, wrreq, rdreq, full, usedw, is_past_low_mark);
  assign almost_empty = !is_past_low_mark;
  assign q = SHOWS_AHEAD && !empty ? next : last;
  always @(posedge clock) if (writes) words[written[lpm_widthu-1:0]] <= data;
  always @(posedge clock or posedge aclr)
    if (aclr) {written, written_1, written_2, taken, last} <= 0;
    else if (sclr) begin
      {written, written_1, written_2, taken} <= 0;
      if (IS_REGISTERED) last <= 0;
    end else begin
      {written_2, written_1} <= {written_1, written};
      if (writes) written <= written + 1'b1;
      if (reads) {taken, last} <= {taken + 1'b1, next};
    end
endmodule

// Whether a queue holds MARK words or more. It goes by the requests, even those that the queue
// refuses, so a read while empty can leave it wrong.
module tilewright_level_mark #(parameter BITS = 1, WORDS = 2, MARK = 0)
    (input clock, aclr, sclr, wrreq, rdreq, full, input [BITS-1:0] used, output is_reached);
  reg flag = 0;
  always @(posedge clock or posedge aclr)
    if (aclr) flag <= 0;
    else if (sclr) flag <= 0;
    else if (flag) flag <= !(used == MARK && rdreq && !wrreq);
    else flag <= used == MARK - 1 && wrreq && (!rdreq || MARK == 1);
  assign is_reached = MARK == 0 || (MARK == WORDS ? full : flag);
endmodule

// Each side counts its own words, and sees the other's count through a synchronizer.
module dcfifo_mixed_widths #(parameter lpm_width = 1, lpm_widthu = 1, lpm_numwords = 2,
    parameter lpm_width_r = lpm_width, lpm_widthu_r = lpm_widthu, lpm_showahead = "OFF",
    parameter clocks_are_synchronized = "FALSE", rdsync_delaypipe = 0, wrsync_delaypipe = 0,
    parameter delay_rdusedw = 1, delay_wrusedw = 1, intended_device_family = "",
    parameter overflow_checking = "ON", underflow_checking = "ON",
    parameter write_aclr_synch = "OFF", read_aclr_synch = "OFF")
    (input aclr, wrclk, wrreq, rdclk, rdreq, input [lpm_width-1:0] data, output [lpm_width_r-1:0] q,
     output wrfull, wrempty, rdfull, rdempty,
     output [lpm_widthu-1:0] wrusedw, output [lpm_widthu_r-1:0] rdusedw);
  localparam SHOWS_AHEAD = lpm_showahead == "ON";
  localparam WRITE_BITS = $clog2(lpm_numwords);
  localparam READ_BITS = WRITE_BITS + $clog2(lpm_width) - $clog2(lpm_width_r);
  localparam WIDER = READ_BITS < WRITE_BITS ? WRITE_BITS - READ_BITS : 0;
  localparam NARROWER = READ_BITS > WRITE_BITS ? READ_BITS - WRITE_BITS : 0;
  function integer stages(input integer setting);
    stages = setting > 3 ? setting - 2 : setting == 0 && clocks_are_synchronized == "FALSE" ? 2 : 1;
  endfunction

  wire [WRITE_BITS:0] written, sent, written_as_seen;
  wire [READ_BITS:0] taken, taken_as_seen;
  wire is_write_side_in_reset, is_read_side_in_reset;
  tilewright_delay #(1, write_aclr_synch == "ON" ? 2 : 0, 1)
    write_reset(wrclk, 1'b1, aclr, 1'b0, is_write_side_in_reset);
  tilewright_delay #(1, read_aclr_synch == "ON" ? 2 : 0, 1)
    read_reset(rdclk, 1'b1, aclr, 1'b0, is_read_side_in_reset);

  wire [WRITE_BITS:0] write_level = written - (taken_as_seen >> NARROWER << WIDER);
  wire writes = wrreq && !is_write_side_in_reset && (!wrfull || overflow_checking == "OFF");
  assign wrfull = write_level[WRITE_BITS] || is_write_side_in_reset;
  tilewright_delay #(WRITE_BITS + 1) write_count(wrclk, writes, aclr, written + 1'b1, written),
    write_delay(wrclk, 1'b1, aclr, written, sent);
  tilewright_delay #(READ_BITS + 1, stages(wrsync_delaypipe))
    to_write_side(wrclk, 1'b1, aclr, taken, taken_as_seen);
  tilewright_delay #(lpm_widthu, delay_wrusedw) write_used(wrclk, 1'b1, aclr, write_level, wrusedw);

  wire [READ_BITS:0] read_level = (written_as_seen >> WIDER << NARROWER) - taken;
  wire reads = rdreq && !is_read_side_in_reset && (!rdempty || underflow_checking == "OFF");
  assign rdempty = read_level == 0 || is_read_side_in_reset;
  tilewright_delay #(READ_BITS + 1) read_count(rdclk, reads, aclr, taken + 1'b1, taken);
  tilewright_delay #(WRITE_BITS + 1, stages(rdsync_delaypipe))
    to_read_side(rdclk, 1'b1, aclr, sent, written_as_seen);
  tilewright_delay #(lpm_widthu_r, delay_rdusedw) read_used(rdclk, 1'b1, aclr, read_level, rdusedw);

  // With the shortest synchronizer, a Cyclone II copies these two flags from the other side.
  localparam COPIES = intended_device_family == "Cyclone II" && stages(rdsync_delaypipe) == 1;
  wire was_full, was_empty;
  tilewright_delay #(1, COPIES, 0) full_sent(wrclk, 1'b1, aclr, wrfull, was_full),
    full_seen(rdclk, 1'b1, aclr, COPIES ? was_full : read_level[READ_BITS], rdfull);
  tilewright_delay #(1, COPIES, 1) empty_sent(rdclk, 1'b1, aclr, rdempty, was_empty),
    empty_seen(wrclk, 1'b1, aclr, COPIES ? was_empty : write_level >> WIDER == 0, wrempty);

  wire [lpm_width_r-1:0] next;
  tilewright_array #(.WIDTH(lpm_width), .DEPTH(1 << WRITE_BITS), .ADDRESS_BITS_A(WRITE_BITS),
      .WIDTH_B(lpm_width_r), .ADDRESS_BITS_B(READ_BITS), .WRITES_B(0))
    array(.clock_a(wrclk), .address_a(written), .lanes_a(writes), .data_a(data),
      .address_b(taken + (SHOWS_AHEAD && reads)), .old_b(next));
  tilewright_delay #(lpm_width_r) out(rdclk, SHOWS_AHEAD || reads, aclr, next, q);
endmodule
