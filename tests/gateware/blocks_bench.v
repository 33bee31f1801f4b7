// Types the bytes of typed.hex, and prints the last of FRAMES frames, a pixel a line. It has an SRAM
// of its own, on a real three-state bus, and knows that a bit takes four cycles.
module bench;
  parameter TYPED = 1, FRAMES = 1;
  reg clk = 0, rst = 1, rx = 1, was_vs_n = 1;
  reg [7:0] typed [0:TYPED-1];
  reg [9:0] sending = ~0;
  reg [15:0] words [0:511];
  wire [3:0] r, g, b;
  wire [17:0] addr;
  wire [15:0] dq, dq_o;
  wire hs_n, vs_n, blank_n, dq_oe, ce_n, oe_n, we_n;
  integer cycle = 0, sent = 0, frame = 0, at;

  blocks core (
    .clk(clk), .rst(rst), .btn_up(1'b0), .btn_right(1'b0), .btn_down(1'b0), .btn_left(1'b0),
    .btn_drop(1'b0), .sw(8'b0), .rx(rx), .vga_r(r), .vga_g(g), .vga_b(b), .vga_hs_n(hs_n),
    .vga_vs_n(vs_n), .vga_blank_n(blank_n), .sram_addr(addr), .sram_dq_i(dq), .sram_dq_o(dq_o),
    .sram_dq_oe(dq_oe), .sram_ce_n(ce_n), .sram_oe_n(oe_n), .sram_we_n(we_n));

  assign dq = dq_oe ? dq_o : 16'bz;
  assign dq = !ce_n && !oe_n && we_n ? words[addr[8:0]] : 16'bz;
  always @(posedge we_n) if (!ce_n) words[addr[8:0]] <= dq;

  initial $readmemh("typed.hex", typed);
  initial for (at = 0; at < 512; at = at + 1) words[at] = $random;
  always #1 clk = ~clk;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst <= cycle < 4;
    if (cycle % 4 == 0) {sending, rx} <= {1'b1, sending};
    if (cycle % 44 == 9 && sent < TYPED) begin
      sending <= {1'b1, typed[sent], 1'b0};
      sent <= sent + 1;
    end

    was_vs_n <= vs_n;
    if (was_vs_n && !vs_n) frame <= frame + 1;
    if (frame == FRAMES && blank_n) $display("pixel %h", {r, g, b});
    if (frame > FRAMES) $finish;
  end
endmodule
